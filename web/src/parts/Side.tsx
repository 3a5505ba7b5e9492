// Who wins is told three ways at once: by words, by colour, and by a square or a round shape.

import type { JSX } from "preact";

/** A player or a team, such as "1" or "A". It is null where no side can force a win. */
type Winner = string | null;

export function nameOf(side: string): string {
  return `${/^\d/.test(side) ? "Player" : "Team"} ${side}`;
}

export function verdict(winner: Winner): string {
  return winner === null ? "No side can force a win" : `${nameOf(winner)} wins`;
}

/** The class that gives a side its colour and its shape. */
export function look(winner: Winner): string {
  if (winner === null) return "side-none";
  const nth = /^\d/.test(winner) ? Number(winner) - 1 : winner.charCodeAt(0) - "A".charCodeAt(0);
  return `side-${nth % 5} ${nth % 2 ? "round" : "square"}`;
}

export function Key({ look, children }: { look: string; children: string }): JSX.Element {
  return (
    <span class="key">
      <span class={`swatch ${look}`} />
      {children}
    </span>
  );
}
