// Runs the library, one request at a time.

import { canWait } from "./waiting";
import init, { ask } from "../../generated/solver";
import type { Fault, News, Outcome, Request, Row } from "./protocol";

/** The page hears of rows no more often than this many milliseconds. */
const BATCH = 100;

const ready = init();
let rows: Row[] = [];
let flushed = 0;

function post(message: News | Outcome): void {
  postMessage(message);
}

function flush(): void {
  if (rows.length > 0) {
    post({ rows });
    rows = [];
    flushed = performance.now();
  }
}

function hear(json: string): void {
  const news = JSON.parse(json) as News;
  if ("rows" in news) {
    rows = rows.concat(news.rows);
  } else {
    post(news);
  }
  if (performance.now() - flushed > BATCH) flush();
}

async function answer(request: Request): Promise<Outcome> {
  const { machine } = request;
  if (machine && machine.device !== "cpu" && !(canWait && "gpu" in navigator)) {
    const lack = canWait ? "offers no WebGPU" : "cannot let WebAssembly wait for a GPU";
    if (request.ask === "selftest" || request.ask === "profile") {
      return { fault: { kind: "failed", message: `this browser ${lack}` } };
    }
    const words = `this browser ${lack}, so the CPU does the work`;
    post(machine.device === "gpu" ? { warning: words } : { note: words });
    return answer({ ...request, machine: { ...machine, device: "cpu" } });
  }

  await ready;
  const wellFormed = (_: string, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value;
  return JSON.parse(await ask(JSON.stringify(request, wellFormed), hear)) as Outcome;
}

function crash(error: unknown): Outcome {
  const message = `the solver stopped, perhaps for lack of memory (${String(error)})`;
  return { fault: { kind: "failed", message } satisfies Fault };
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  const outcome = await answer(data).catch(crash);
  flush();
  post(outcome);
};
