// Runs the library, one letter at a time.

import { canWait } from "./waiting";
import init, { ask } from "../../generated/solver";
import type { Ending, Letter, News, Row } from "./protocol";

/** The page hears of rows no more often than this many milliseconds. */
const BATCH = 100;

/** Why the solver could not be loaded, if so. That may be known before anything is asked. */
const loading = init().then(
  () => undefined,
  (error: unknown) =>
    error instanceof WebAssembly.CompileError
      ? "this browser is too old for the solver, which needs Chrome 137, Firefox 131, Safari 18.4 or later"
      : "the solver could not be loaded",
);
let rows: Row[] = [];
let flushed = 0;

function post(message: News | Ending): void {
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

function failure(message: string): Ending {
  return { fault: { kind: "failed", message } };
}

async function answer({ machine, call }: Letter): Promise<Ending> {
  if (machine.device !== "cpu" && !(canWait && "gpu" in navigator)) {
    const lack = `this browser ${canWait ? "offers no WebGPU" : "cannot let WebAssembly wait for a GPU"}`;
    if (machine.device === "gpu") return failure(lack);
    if (machine.device === "auto") post({ note: `${lack}, so the CPU does the work` });
    const device = machine.device === "auto" ? "cpu" : machine.device;
    machine = { ...machine, device, gpu_memory: undefined };
  }

  const obstacle = await loading;
  if (obstacle) return failure(obstacle);

  const wellFormed = (_: string, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value;
  return JSON.parse(await ask(JSON.stringify({ machine, call }, wellFormed), hear)) as Ending;
}

function crash(error: unknown): Ending {
  return failure(`the solver stopped, perhaps for lack of memory (${String(error)})`);
}

onmessage = async ({ data }: MessageEvent<Letter>) => {
  const ending = await answer(data).catch(crash);
  flush();
  post(ending);
};
