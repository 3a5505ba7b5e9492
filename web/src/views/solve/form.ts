// What an address asks of the view that solves.

import { type Address, wordsOf } from "../../address";
import { command } from "../../parts/Refusal";
import type { Job } from "../../solver/job";
import { machineOf } from "../../solver/machine";
import type { CallTo, Letter, PageAsk } from "../../solver/protocol";

interface Form {
  question: string;
  by: string;
  countsOnly: boolean;
  n?: string;
}

/** With the defaults filled in. */
export function formOf(address: Address): Form {
  const { question = "winners", position, game } = address;
  const takesN = !position || /(?<![a-z])n(?![a-z])/i.test(position);
  return {
    question,
    by: address.by ?? (game === "ordered" ? "pieces" : "depth"),
    countsOnly: question === "layers" && address.counts !== undefined,
    n: address.n ?? (takesN ? (question === "winners" ? "2..20" : "20") : undefined),
  };
}

function askOf({ question, by, countsOnly }: Form, wanted: "answer" | "estimate"): PageAsk {
  if (wanted === "estimate") {
    return { command: "estimate", layers: question === "layers" ? by : null };
  }
  if (question === "layers") return { command: "layers", by, counts_only: countsOnly };
  return question === "map" ? { command: "map", figure: true } : { command: "solve" };
}

export function letterOf(address: Address, wanted: "answer" | "estimate"): Letter<"rows"> {
  const form = formOf(address);
  const words = { ...wordsOf(address), n: form.n, from: address.position };
  return { machine: machineOf(address), call: { to: "rows", words, ask: askOf(form, wanted) } };
}

/** Whether a job's result is what the form asks for. No machine changes a result. */
export function isAsked(job: Job<"rows">, address: Address): boolean {
  return JSON.stringify(job.letter.call) === JSON.stringify(letterOf(address, "answer").call);
}

export function nativeCommand({ words, ask }: CallTo<"rows">): string {
  if (ask.command === "map") return command("map", words, ["--output", "map.svg"]);
  if (ask.command !== "layers") return command(ask.command, words);
  const flags = ["--by", ask.by ?? "depth", ...(ask.counts_only ? ["--counts-only"] : [])];
  return command("layers", words, flags);
}
