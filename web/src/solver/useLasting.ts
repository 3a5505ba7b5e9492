import { useRef, useState } from "preact/hooks";
import { Solver } from "./client";
import { type Job, start } from "./job";
import type { Letter, To } from "./protocol";

interface Jobs<T extends To> {
  /** The latest that came to something. */
  kept?: Job<T>;
  /** A later one that has yet to, or was refused. */
  tried?: Job<T>;
}

function hasBegun({ state, progress, rows, tests }: Job): boolean {
  return state === "done" || progress !== undefined || rows.length + tests.length > 0;
}

/** For work that the visitor starts. A job takes the place of the one before only once it has begun. */
export function useLasting<T extends To>(): Jobs<T> & { begin: (letter: Letter<T>) => void } {
  const [, show] = useState({});
  const jobs = useRef<Jobs<T>>({}).current;
  const solvers = useRef<Partial<Record<keyof Jobs<T>, Solver>>>({}).current;

  const report = (job: Job<T>) => {
    const isTried = job.stop === jobs.tried?.stop;
    if (job.stop === jobs.kept?.stop) {
      jobs.kept = job;
    } else if (isTried && hasBegun(job)) {
      jobs.kept?.stop();
      Object.assign(jobs, { kept: job, tried: undefined });
      solvers.kept = solvers.tried;
    } else if (isTried) {
      jobs.tried = job;
    }
    show({});
  };

  const begin = (letter: Letter<T>) => {
    jobs.tried?.stop();
    const isBusy = jobs.kept?.state === "running" && solvers.tried === solvers.kept;
    if (isBusy || !solvers.tried) solvers.tried = new Solver();
    jobs.tried = start(solvers.tried, letter, report);
    show({});
  };
  return { ...jobs, begin };
}
