// The page's end of a worker.

import type { Ask, News, Outcome, Request } from "./protocol";

/** Work that is no longer wanted gets so many milliseconds to end by itself, and keep its labels. */
const GRACE = 200;

export class Solver {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Loads the library ahead of its first request. */
  start(): Worker {
    return (this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), {
      type: "module",
    }));
  }

  /** Gives undefined once the signal has stopped it. */
  ask<A extends Ask>(
    request: Request<A>,
    hear: (news: News) => void,
    signal: AbortSignal,
  ): Promise<Outcome<A> | undefined> {
    const turn = this.#queue.then(() =>
      signal.aborted ? undefined : this.#run(request, hear, signal),
    );
    this.#queue = turn;
    return turn;
  }

  #run<A extends Ask>(request: Request<A>, hear: (news: News) => void, signal: AbortSignal) {
    return new Promise<Outcome<A> | undefined>((resolve) => {
      const worker = this.start();
      let timer: number | undefined;
      const stop = () => (timer = setTimeout(end, GRACE));

      // A worker at work hears nothing, so the only way to stop it is to end it. One that failed may be broken.
      const end = (outcome?: Outcome<A>) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
        if (!outcome || ("fault" in outcome && outcome.fault.kind === "failed")) {
          worker.terminate();
          this.#worker = undefined;
        }
        resolve(signal.aborted ? undefined : outcome);
      };

      signal.addEventListener("abort", stop);
      worker.onerror = () =>
        end({ fault: { kind: "failed", message: "the solver could not be loaded" } });
      worker.onmessage = ({ data }: MessageEvent<News | Outcome<A>>) => {
        if ("answer" in data || "fault" in data) end(data);
        else if (!signal.aborted) hear(data);
      };
      worker.postMessage(request);
    });
  }
}

/** For what follows the address. Long jobs have a worker of their own, and go on beside it. */
export const quick = new Solver();
export const patient = new Solver();
