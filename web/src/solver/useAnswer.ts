import { useEffect, useRef, useState } from "preact/hooks";
import { quick } from "./client";
import { fresh, type Job, start } from "./job";
import { ON_CPU } from "./machine";
import type { Answer, CallTo, Letter, To } from "./protocol";

export interface Following<T extends To> {
  job?: Job<T>;
  /** While the job runs, the answer before it. That may stay on the screen for a moment, but not be used. */
  shown?: Answer<T>;
  again: () => void;
}

/** Makes a call whenever its contents change, and stops the one before. */
export function useAnswer<T extends To>(
  call: CallTo<T> | undefined,
  { machine = ON_CPU, solver = quick } = {},
): Following<T> {
  const json = call && JSON.stringify({ machine, call });
  const [latest, setLatest] = useState<Job<T>>();
  const [tries, setTries] = useState(0);

  useEffect(() => {
    if (!json) return;
    let isWanted = true;
    const job = start(solver, JSON.parse(json) as Letter<T>, (job) => isWanted && setLatest(job));
    setLatest(job);
    return () => {
      isWanted = false;
      job.stop();
    };
  }, [solver, json, tries]);

  const isOwn = JSON.stringify(latest?.letter) === json;
  const job = call && (isOwn ? latest : fresh({ machine, call }, () => undefined));
  const shown = useRef<Answer<T> | undefined>(undefined);
  if (job?.state !== "running") shown.current = job?.answer;
  return { job, shown: shown.current, again: () => setTries(tries + 1) };
}
