// One letter's way through a solver, as a series of snapshots.

import type { Solver } from "./client";
import type { Answer, Fault, Letter, News, Row, To } from "./protocol";

export interface Job<T extends To = To> {
  letter: Letter<T>;
  state: "running" | "done" | "stopped" | "failed";
  answer?: Answer<T>;
  fault?: Fault;
  /** What was understood, in the library's words. */
  title?: string;
  rows: Row[];
  tests: { name: string; passed: boolean }[];
  notes: string[];
  warnings: string[];
  progress?: { share: number | null; text: string };
  seconds?: number;
  /** It is the same function in every snapshot of one job. */
  stop: () => void;
}

export function fresh<T extends To>(letter: Letter<T>, stop: () => void): Job<T> {
  return { letter, state: "running", rows: [], tests: [], notes: [], warnings: [], stop };
}

function heard<T extends To>(job: Job<T>, news: News): Job<T> {
  const once = (all: string[], next: string) => (all.includes(next) ? all : [...all, next]);
  if ("rows" in news) return { ...job, rows: job.rows.concat(news.rows) };
  if ("tested" in news) return { ...job, tests: [...job.tests, news.tested] };
  if ("note" in news) return { ...job, notes: once(job.notes, news.note) };
  if ("warning" in news) return { ...job, warnings: once(job.warnings, news.warning) };
  return { ...job, ...news };
}

/** Returns the first snapshot, and reports each later one. */
export function start<T extends To>(
  solver: Solver,
  letter: Letter<T>,
  report: (job: Job<T>) => void,
): Job<T> {
  const controller = new AbortController();
  const began = performance.now();
  let job = fresh(letter, () => {
    if (job.state !== "running") return;
    controller.abort();
    report((job = { ...job, state: "stopped" }));
  });

  const hear = (news: News) => report((job = heard(job, news)));
  void solver.ask(letter, hear, controller.signal).then((outcome) => {
    if (!outcome) return;
    const state = "answer" in outcome ? "done" : "failed";
    const seconds = (performance.now() - began) / 1000;
    report((job = { ...job, ...outcome, state, seconds }));
  });
  return job;
}
