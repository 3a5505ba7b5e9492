// What the page asks of the library, and what comes back. web/solver/src has the other side.

export interface Subject {
  game: string;
  /** The text of a rules file, in place of `game`. */
  rules?: string;
  variant: string;
  misere: boolean;
  seats?: string;
}

/** The usual start of each n, or one position, or with both a family of starts. */
export interface Starts {
  n?: string;
  position?: string;
}

export interface Machine {
  device: "auto" | "gpu" | "cpu";
  memory: string;
  gpuMemory: string;
}

/** A player or a team, such as "1" or "A". It is null where no side can force a win. */
export type Winner = string | null;

export interface Pile {
  term: string;
  count: number;
}

export interface Move {
  name: string;
  equation: string;
  takes: Pile[];
  /** In a list, the index of the first piece that it takes. */
  at: number | null;
  result: string;
  winner: Winner;
}

export interface Board {
  position: string;
  total: number;
  isList: boolean;
  piles: Pile[];
  /** The side of each seat, and that of the seat to move. */
  seats: string[];
  mover: string;
  winner: Winner;
  moves: Move[];
  /** The equations of the moves that led here. */
  played: string[];
}

export interface Tree {
  rows: { position: string; winner: Winner; children: number[] }[][];
  isWhole: boolean;
  svg: string;
  tikz: string;
}

export interface Rules {
  name: string;
  terms: string[];
  moves: { name: string; equation: string; isLastResort: boolean }[];
}

export type Span = { words: string } | { formula: string };

export interface Step {
  number: number;
  /** The index of its node. */
  node: number;
  isRed: boolean;
  sentence: Span[];
  case: string | null;
  /** It withdraws the steps from this number on. */
  withdraws: number | null;
  stolenFrom: number | null;
}

export interface Walkthrough {
  theorem: Span[];
  setting: Span[];
  /** What red and blue mean. */
  colours: [string, string];
  rows: { node: number; position: string; children: number[] }[][];
  steps: Step[];
}

export interface Estimate {
  states: string;
  size: string;
  home: string;
  fits: boolean;
}

/** One of the program's rows, by the names of its columns. */
export type Row = Record<string, string | number | boolean | null>;

/** Of the program's profile, what the page shows. */
export interface Profile {
  adapter: { name: string; kind: string };
  selftest: { name: string; passed: boolean }[];
  tests_left_out: string[];
  largest_n: number | null;
  job: { n: number } | null;
  cpu: { states_per_second: number | null } | null;
  gpu: { states_per_second: number | null } | null;
  error: string | null;
}

/** What is asked of a list of n. `layers` is what a layer counts. */
export interface Inquiry {
  subject: Subject;
  starts: Starts;
  layers?: string;
  /** Whether the layers go without labels. */
  countsOnly?: boolean;
}

interface Place {
  subject: Subject;
  starts: Starts;
  /** How many turns came before the start. */
  turn: number;
}

export interface Exchanges {
  rules: [{ subject: Subject }, Rules];
  /** `path` has the index of each move. All who are not on the side of the seat `user` play together. */
  board: [Place & { path: number[]; user?: number }, Board];
  tree: [Place, Tree];
  /** Its rows come one by one. */
  solve: [Inquiry, null];
  map: [Inquiry, { svg: string }];
  estimate: [Inquiry, Estimate];
  largest: [Inquiry & { isOfLabels: boolean }, number | null];
  /** Null if the question stays open. */
  prove: [{ subject: Subject }, Walkthrough | null];
  certificate: [{ text: string; seats: string }, Walkthrough | null];
  selftest: [object, null];
  /** The program's JSON. */
  profile: [{ seconds: string }, string];
}

export type Ask = keyof Exchanges;
export type Request<A extends Ask = Ask> = { ask: A; machine?: Machine } & Exchanges[A][0];
export type Answer<A extends Ask> = Exchanges[A][1];

export interface Fault {
  kind: "input" | "tooLarge" | "failed";
  message: string;
}

export type Outcome<A extends Ask = Ask> = { answer: Answer<A> } | { fault: Fault };

/** What is heard while a request is at work. */
export type News =
  | { progress: { share: number | null; text: string } }
  | { note: string }
  | { warning: string }
  | { rows: Row[] };
