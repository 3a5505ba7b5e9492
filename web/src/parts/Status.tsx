import type { JSX } from "preact";
import type { Job } from "../solver/job";

/** The library's settings of a machine. Advice on one is left out, unless the view has a field for it. */
const OF_A_MACHINE = /`(memory|gpu_memory|device|adapter|engine|scratch|disk|checkpoint)\b/g;
const FIELDS: Record<string, string> = {
  memory: "“Memory”",
  gpu_memory: "“GPU memory”",
  "device = cpu": "the CPU",
  counts_only: "“Counts only”",
  game: "“Game”",
  players: "“Players”",
  seats: "“Teams”",
};

interface MessageProps {
  text: string;
  /** Those of the settings of a machine that the view has. */
  settings?: string[];
}

/** One of the library's messages. It names settings in backticks, and may point at a fault on further lines. */
export function Message({ text, settings = [] }: MessageProps): JSX.Element {
  const [first = "", ...pointer] = text.split("\n");
  const isOffered = (clause: string, nth: number) =>
    nth === 0 || [...clause.matchAll(OF_A_MACHINE)].every(([, it = ""]) => settings.includes(it));
  const line = first
    .split(/(?=[.;] )/)
    .filter(isOffered)
    .join("");

  const parts = (line.charAt(0).toUpperCase() + line.slice(1)).split("`");
  const named = (part: string) =>
    Object.hasOwn(FIELDS, part) ? FIELDS[part] : <code>{part}</code>;
  return (
    <>
      {parts.map((part, nth) => (nth % 2 ? named(part) : part))}
      {pointer.length > 0 && <pre>{pointer.join("\n")}</pre>}
    </>
  );
}

interface Props {
  job: Job | undefined;
  /** Starts it anew, where no other button does. */
  again?: () => void;
  settings?: string[];
}

/** How far a job has got, with a way to stop it, and what went wrong. */
export function Status({ job, again, settings }: Props): JSX.Element | null {
  if (!job) return null;
  const { state, progress, fault, warnings } = job;
  const restart = again && (
    <button type="button" onClick={again}>
      Start again
    </button>
  );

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
        <p class="aside">
          <span role="status">Stopped.</span> {restart}
        </p>
      )}
      {warnings.length > 0 && (
        <div role="status" class="notice">
          <Message text={warnings.at(-1) ?? ""} settings={settings} />
        </div>
      )}
      {fault && (
        <div role="alert" class="notice fault">
          <Message text={fault.message} settings={settings} /> {fault.kind === "failed" && restart}
        </div>
      )}
    </>
  );
}
