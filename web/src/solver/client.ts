// The page's end of a worker.

import { type Ending, type Letter, type News, type Outcome, outcomeOf, type To } from "./protocol";

/** Work that is no longer wanted gets so many milliseconds to end by itself, and keep its labels. */
const GRACE = 200;

export class Solver {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  #start(): Worker {
    return (this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), {
      type: "module",
    }));
  }

  /** Gives undefined once the signal has stopped it. */
  ask<T extends To>(
    letter: Letter<T>,
    hear: (news: News) => void,
    signal: AbortSignal,
  ): Promise<Outcome<T> | undefined> {
    const turn = this.#queue.then(() =>
      signal.aborted ? undefined : this.#run(letter, hear, signal),
    );
    this.#queue = turn;
    return turn;
  }

  #run<T extends To>(letter: Letter<T>, hear: (news: News) => void, signal: AbortSignal) {
    return new Promise<Outcome<T> | undefined>((resolve) => {
      const worker = this.#start();
      let timer: number | undefined;
      const stop = () => (timer = setTimeout(end, GRACE));

      // A worker at work hears nothing, so the only way to stop it is to end it. One that failed may be broken.
      const end = (outcome?: Outcome<T>) => {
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
      worker.onmessage = ({ data }: MessageEvent<News | Ending>) => {
        if ("reply" in data || "fault" in data) end(outcomeOf(data));
        else if (!signal.aborted) hear(data);
      };
      worker.postMessage(letter);
    });
  }
}

/** For what follows the address. Long jobs have a worker of their own, and go on beside it. */
export const quick = new Solver();
/** For what follows the address but may take a while. */
export const aside = new Solver();
