// What the page asks of the library, and what comes back. The types are generated from web/solver and src/request.

import type { Call, Ending, Fault, MachineWords, News, Reply } from "../../generated/solver";

export type * from "../../generated/solver";

export type To = Call["to"];
export type CallTo<T extends To> = { [C in Call as C["to"]]: C }[T] & { to: T };
export type Answer<T extends To> = { [R in Reply as R["to"]]: R["answer"] }[T];

export interface Letter<T extends To = To> {
  machine: MachineWords;
  call: CallTo<T>;
}

export type Outcome<T extends To> = { answer: Answer<T> } | { fault: Fault };

export type Row = Extract<News, { rows: unknown }>["rows"][number];

export function outcomeOf<T extends To>(ending: Ending): Outcome<T> {
  return "fault" in ending ? ending : { answer: ending.reply.answer as Answer<T> };
}
