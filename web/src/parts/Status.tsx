import type { JSX } from "preact";
import type { Job } from "../solver/useJob";

/** One of the library's messages. It names settings in backticks, and may point at a fault on further lines. */
export function Message({ text }: { text: string }): JSX.Element {
  const [first = "", ...pointer] = text.split("\n");
  const parts = (first.charAt(0).toUpperCase() + first.slice(1)).split("`");
  return (
    <>
      {parts.map((part, nth) => (nth % 2 ? <code>{part}</code> : part))}
      {pointer.length > 0 && <pre>{pointer.join("\n")}</pre>}
    </>
  );
}

/** How far a job has got, with a way to stop it, and what went wrong. */
export function Status({ job }: { job: Job }): JSX.Element {
  const { state, progress, fault, warnings } = job;
  return (
    <>
      {state === "running" && (
        <div class="working">
          {progress?.share == null ? (
            <progress aria-label="Progress" />
          ) : (
            <progress aria-label="Progress" value={progress.share} />
          )}
          <span>{progress?.text ?? "Working…"}</span>
          <button type="button" onClick={job.stop}>
            Stop
          </button>
        </div>
      )}
      {state === "stopped" && (
        <p role="status" class="aside">
          Stopped.
        </p>
      )}
      {warnings.length > 0 && (
        <div role="status" class="notice">
          <Message text={warnings.at(-1) ?? ""} />
        </div>
      )}
      {fault && (
        <div role="alert" class="notice fault">
          <Message text={fault.message} />
        </div>
      )}
    </>
  );
}
