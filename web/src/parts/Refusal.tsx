// For a job that is too large for a browser: what would fit, and how to run it natively.

import type { JSX } from "preact";
import { aside } from "../solver/client";
import type { Job } from "../solver/job";
import type { PageAsk, Words } from "../solver/protocol";
import { type Following, useAnswer } from "../solver/useAnswer";
import { Formula } from "./Formula";
import { Message, Status } from "./Status";

function quoted(word: string): string {
  return /^[\w.,:+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The program's command of this name, with any flags of its own. */
export function command(name: string, words: Words, flags: string[] = []): string {
  const { n, from, game, rules, variant, misere, players, seats } = words;
  const all = [
    n && [n],
    from && ["--from", from],
    flags,
    game && game !== "fibonacci" && ["--game", game],
    rules && ["--rules", "my-game.toml"],
    variant && variant !== "standard" && ["--variant", variant],
    misere && ["--misere"],
    players && ["--players", players],
    seats && ["--seats", seats],
  ];
  return ["zeckgame", name, ...all.flatMap((some) => some || []).map(quoted)].join(" ");
}

interface Props {
  job: Job;
  words: Words;
  /** There is none for a walk. */
  ask?: PageAsk;
  command: string;
  settings?: string[];
}

export function Refusal({ job, words, ask, command, settings }: Props): JSX.Element {
  const message = job.fault?.message ?? "";
  // Some refusals are not for lack of memory, and some games cannot be counted beforehand.
  const isOfMemory = message.includes("of memory") && !words.from;
  const largest = useAnswer(isOfMemory ? { to: "largest", words, ask: ask ?? null } : undefined, {
    machine: job.letter.machine,
    solver: aside,
  }).job;

  return (
    <div role="alert" class="notice">
      <p>
        <strong>This is too large for the browser.</strong>{" "}
        {largest?.state === "running" ? (
          "Finding the largest that fits…"
        ) : largest?.answer ? (
          <>
            The largest that fits is <Formula text={`n=${largest.answer}`} />.
          </>
        ) : (
          <Message text={message} settings={settings} />
        )}
      </p>
      {isOfMemory && message.includes("`counts_only`") && (
        <p>With “Counts only” ticked, it fits.</p>
      )}
      <p>The program can use all of a machine’s memory:</p>
      <pre tabIndex={0}>{command}</pre>
    </div>
  );
}

interface BoardProps {
  following: Following<"board">;
  /** The program's command for the same. */
  name: string;
}

/** The status of a step of a walk, which is solved on the CPU. */
export function StatusOfBoard({ following: { job, again }, name }: BoardProps): JSX.Element {
  if (job?.fault?.kind !== "tooLarge") return <Status job={job} again={again} />;
  const { words } = job.letter.call.at;
  return <Refusal job={job} words={words} command={command(name, words)} />;
}
