import type { JSX } from "preact";
import { Download } from "../../parts/Download";
import { Refusal } from "../../parts/Refusal";
import { Message, Status } from "../../parts/Status";
import type { Job } from "../../solver/job";
import { nativeCommand } from "./form";
import { Layers } from "./Layers";
import { Table, whole } from "./Table";
import { Winners } from "./Winners";

const SETTINGS = ["memory", "gpu_memory", "device"];

/** How a job stands, or why it was refused. */
export function Attempt({ job }: { job: Job<"rows"> }): JSX.Element {
  const { call } = job.letter;
  if (job.fault?.kind !== "tooLarge" || job.rows.length > 0) {
    return <Status job={job} settings={SETTINGS} />;
  }
  const { words, ask } = call;
  return (
    <Refusal job={job} words={words} ask={ask} command={nativeCommand(call)} settings={SETTINGS} />
  );
}

/** For an estimate. */
export function Size({ job }: { job: Job<"rows"> }): JSX.Element {
  const [only, ...others] = job.rows;
  if (job.state !== "done" || !only) return <Status job={job} settings={SETTINGS} />;
  if (others.length > 0) return <Table name="estimate" rows={job.rows} />;

  const most = job.letter.call.words.from ? "at most " : "";
  return (
    <figure aria-label="Estimate">
      <p role="status" class="news">
        It has {most}
        {whole(only.states_exact ?? 0)} positions and needs {most}
        {only.size}, which {only.fits === "yes" ? `fits in ${only.window}` : "does not fit"}.
      </p>
      <details>
        <summary>The whole estimate</summary>
        <Table name="estimate" rows={job.rows} />
      </details>
    </figure>
  );
}

interface Props {
  job: Job<"rows">;
  /** Whether something else has been asked since. */
  isEarlier: boolean;
}

export function Result({ job, isEarlier }: Props): JSX.Element {
  const { rows, title = "", answer, letter } = job;
  const { words, ask } = letter.call;
  return (
    <section aria-label="Result" class={isEarlier ? "result earlier" : "result"}>
      <h2>
        {isEarlier && (
          <em>{job.state === "running" ? "An earlier job: " : "An earlier result: "}</em>
        )}
        {title}
      </h2>
      <Attempt job={job} />
      {answer && <MapFigure svg={answer} />}
      {rows.length > 0 &&
        (ask.command === "layers" ? (
          <Layers title={title} ask={ask} rows={rows} />
        ) : (
          <Winners title={title} words={words} rows={rows} />
        ))}

      {job.state === "done" && (
        <p class="aside method">
          {job.notes.map((note) => (
            <span key={note}>
              <Message text={note} settings={SETTINGS} />.{" "}
            </span>
          ))}
          <span role="timer">{job.seconds?.toFixed(2)} s.</span>{" "}
          <code>{nativeCommand(letter.call)}</code>
        </p>
      )}
    </section>
  );
}

function MapFigure({ svg }: { svg: string }): JSX.Element {
  return (
    <figure>
      <img
        class="map"
        alt="Who wins, by the counts of two terms"
        src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
      />
      <figcaption class="controls">
        <Download name="map.svg" contents={() => svg}>
          SVG
        </Download>
      </figcaption>
    </figure>
  );
}
