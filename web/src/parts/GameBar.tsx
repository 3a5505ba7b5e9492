import type { JSX } from "preact";
import { type Address, go, type Settings, subjectOf } from "../address";
import { Choice, Field } from "./Field";

const GAMES = {
  fibonacci: "Fibonacci",
  tribonacci: "Tribonacci",
  "2,1": "(c, k)",
  quilt: "Quilt",
  "black-hole:4": "Black hole",
  bergman: "Bergman",
  ordered: "Ordered",
};
const VARIANTS = { standard: "Standard", reversed: "Reversed", accelerated: "Accelerated" };
const HOLE = "black-hole:";

/** What is played, in every view. */
export function GameBar({ address }: { address: Address }): JSX.Element {
  const { game, rules, variant, misere, seats } = subjectOf(address);
  const kind = rules
    ? "own"
    : game.startsWith(HOLE)
      ? "black-hole:4"
      : game.includes(",")
        ? "2,1"
        : game;

  const change = (settings: Settings) => go({ ...address, proof: "", step: "", ...settings });
  // A position of one game is seldom one of another.
  const play = (game: string) => change({ game, rules: "", position: "", turn: "" });

  return (
    <div class="game-bar controls" role="group" aria-label="The game">
      <Choice<string>
        label="Game"
        value={kind}
        options={rules ? { own: "Your rules", ...GAMES } : GAMES}
        onChange={play}
      />
      {kind === "2,1" && <Field label={<i>c, k</i>} size={4} value={game} onChange={play} />}
      {kind === "black-hole:4" && (
        <Field
          label="at term"
          size={2}
          value={game.slice(HOLE.length)}
          onChange={(m) => play(HOLE + m)}
        />
      )}
      <Choice<string>
        label="Variant"
        value={variant}
        options={VARIANTS}
        onChange={(variant) => change({ variant })}
      />
      <Field
        label="Seats"
        size={10}
        value={seats ?? ""}
        placeholder="2, 3, AAB…"
        onChange={(seats) => change({ seats, seat: "", turn: "" })}
      />
      <label>
        <input
          type="checkbox"
          checked={misere}
          onChange={() => change({ misere: misere ? "" : "yes" })}
        />
        <span>Misère</span>
      </label>
    </div>
  );
}
