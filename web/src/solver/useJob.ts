import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { quick, type Solver } from "./client";
import { ON_CPU } from "./machine";
import type { Answer, Ask, Fault, News, Request, Row } from "./protocol";

export interface Job<A extends Ask = Ask> {
  state: "idle" | "running" | "done" | "stopped" | "failed";
  /** Until the next one comes, this is the answer to an earlier request. */
  answer?: Answer<A>;
  fault?: Fault;
  rows: Row[];
  notes: string[];
  warnings: string[];
  progress?: { share: number | null; text: string };
  seconds?: number;
  stop: () => void;
}

type Findings<A extends Ask> = Omit<Job<A>, "stop"> & { request?: Request<A> };

const NOTHING = { rows: [], notes: [], warnings: [] };

function add<A extends Ask>(job: Findings<A>, news: News): Findings<A> {
  const once = (all: string[], next: string) => (all.includes(next) ? all : [...all, next]);
  if ("rows" in news) return { ...job, rows: job.rows.concat(news.rows) };
  if ("note" in news) return { ...job, notes: once(job.notes, news.note) };
  if ("warning" in news) return { ...job, warnings: once(job.warnings, news.warning) };
  return { ...job, ...news };
}

/** Runs each new request object, and stops the one before. */
export function useJob<A extends Ask>(solver: Solver, request: Request<A> | undefined): Job<A> {
  const [found, setFound] = useState<Findings<A>>({ ...NOTHING, state: "idle" });
  const controller = useRef<AbortController | undefined>(undefined);

  useEffect(() => {
    if (!request) return;
    const own = (controller.current = new AbortController());
    const began = performance.now();
    setFound(({ answer }) => ({ ...NOTHING, state: "running", request, answer }));

    const hear = (news: News) => setFound((job) => add(job, news));
    const whole: Request<A> = { machine: ON_CPU, ...request };
    void solver.ask(whole, hear, own.signal).then((outcome) => {
      if (!outcome) return;
      const state = "answer" in outcome ? "done" : "failed";
      const seconds = (performance.now() - began) / 1000;
      setFound((job) => ({ ...job, answer: undefined, ...outcome, state, seconds }));
    });
    return () => own.abort();
  }, [solver, request]);

  const stop = () => {
    controller.current?.abort();
    setFound((job) => ({ ...job, answer: undefined, state: "stopped" }));
  };
  if (!request) return { ...NOTHING, state: "idle", stop };
  if (found.request !== request)
    return { ...NOTHING, state: "running", answer: found.answer, stop };
  return { ...found, stop };
}

/** Runs a request whenever its contents change. */
export function useAnswer<A extends Ask>(request: Request<A> | undefined): Job<A> {
  const json = request && JSON.stringify(request);
  const stable = useMemo(() => (json ? (JSON.parse(json) as Request<A>) : undefined), [json]);
  return useJob(quick, stable);
}
