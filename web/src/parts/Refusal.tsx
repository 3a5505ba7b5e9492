// For a job that is too large for a browser: what would fit, and how to run it natively.

import type { JSX } from "preact";
import { ON_CPU } from "../solver/machine";
import type { Fault, Inquiry, Machine } from "../solver/protocol";
import { type Job, useAnswer } from "../solver/useJob";
import { Formula } from "./Formula";
import { Message, Status } from "./Status";

function quoted(word: string): string {
  return /^[\w.,:+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The program's command, from its first words on. */
export function command(words: string[], inquiry: Inquiry): string {
  const { subject, starts, layers, countsOnly } = inquiry;
  const { game, rules, variant, misere, seats } = subject;
  const isOfPlayers = /^\s*\d+\s*$/.test(seats ?? "");
  const all = [
    words,
    starts.n && [starts.n],
    starts.position && ["--from", starts.position],
    layers && ["--by", layers],
    countsOnly && ["--counts-only"],
    rules ? ["--rules", "my-game.toml"] : game !== "fibonacci" && ["--game", game],
    variant !== "standard" && ["--variant", variant],
    misere && ["--misere"],
    seats && [isOfPlayers ? "--players" : "--seats", seats],
  ];
  return ["zeckgame", ...all.flatMap((some) => some || []).map(quoted)].join(" ");
}

interface Props {
  fault: Fault;
  inquiry: Inquiry;
  machine: Machine;
  command: string;
  /** Whether every label was to be kept, as for a walk. */
  isOfLabels?: boolean;
}

export function Refusal({
  fault,
  inquiry,
  machine,
  command,
  isOfLabels = false,
}: Props): JSX.Element {
  // Some refusals are not for lack of memory, and some games cannot be counted beforehand.
  const isOfMemory =
    fault.message.includes("of memory") && !inquiry.starts.position && !inquiry.countsOnly;
  const largest = useAnswer(
    isOfMemory ? { ask: "largest", ...inquiry, machine, isOfLabels } : undefined,
  );

  return (
    <div role="alert" class="notice">
      <p>
        <strong>This is too large for the browser.</strong>{" "}
        {largest.state === "running" ? (
          "Finding the largest that fits…"
        ) : largest.answer ? (
          <>
            The largest that fits is <Formula text={`n=${largest.answer}`} />.
          </>
        ) : (
          <Message text={fault.message} />
        )}
      </p>
      {isOfMemory && fault.message.includes("`counts_only`") && (
        <p>With “Counts only” ticked, it fits.</p>
      )}
      <p>The program can use all of a machine’s memory, and its disk:</p>
      <pre tabIndex={0}>{command}</pre>
    </div>
  );
}

interface LabelsProps {
  job: Job;
  inquiry: Inquiry;
  /** The program's command for the same. */
  words: string[];
}

/** The status of a job that keeps every label, on the CPU. */
export function StatusOfLabels({ job, inquiry, words }: LabelsProps): JSX.Element {
  if (job.fault?.kind !== "tooLarge") return <Status job={job} />;
  return (
    <Refusal
      fault={job.fault}
      inquiry={inquiry}
      machine={ON_CPU}
      command={command(words, inquiry)}
      isOfLabels
    />
  );
}
