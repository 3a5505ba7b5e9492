// The pieces on the table, and the moves that those which are picked could be a part of.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Equation, Formula } from "../../parts/Formula";
import type { Board, ShownMove } from "../../solver/protocol";

/** A pile shows no more pieces than this. */
const MOST_SHOWN = 48;

interface Piece {
  /** In a list, each piece is a pile. */
  pile: number;
  copy: number;
}

function takes(board: Board, move: ShownMove, pile: number): number {
  if (move.at !== null) return Number(pile >= move.at && pile < move.at + move.takes.length);
  return move.takes.find(({ term }) => term === board.piles[pile]?.term)?.count ?? 0;
}

function movesWith(board: Board, picked: Piece[]): ShownMove[] {
  const from = (pile: number) => picked.filter((piece) => piece.pile === pile).length;
  return board.moves.filter((move) =>
    picked.every(({ pile }) => from(pile) <= takes(board, move, pile)),
  );
}

const ARROWS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function followArrow(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = ARROWS[event.key];
  if (!step) return;
  event.preventDefault();
  const pieces = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const nth = pieces.findIndex((piece) => piece === event.target);
  pieces.at((nth + step) % pieces.length)?.focus();
}

interface Props {
  board: Board;
  /** Whether the user may move. */
  isOpen: boolean;
  wantsHint: boolean;
  onPlay: (move: ShownMove) => void;
}

export function Pieces({ board, isOpen, wantsHint, onPlay }: Props): JSX.Element {
  const [picked, setPicked] = useState<Piece[]>([]);

  // The pieces are one stop for Tab, and the arrow keys go from one to the next.
  const [focused, setFocused] = useState<Piece>();
  const isSame = (one: Piece, other?: Piece) => one.pile === other?.pile && one.copy === other.copy;
  const canPick = (piece: Piece) =>
    isOpen && movesWith(board, [...picked.filter((own) => !isSame(own, piece)), piece]).length > 0;
  const piles = board.piles.map(({ count }, pile) =>
    Array.from({ length: Math.min(count, MOST_SHOWN) }, (_, copy) => ({ pile, copy })),
  );
  const tabStop = [...(focused ? [focused] : []), ...piles.flat()].find(canPick);

  const isStarred = (move: ShownMove) => wantsHint && move.winner === board.mover;
  const fitting = movesWith(board, picked);
  const choices = board.moves.filter((move) => fitting.includes(move) || isStarred(move));

  const pick = (piece: Piece) => {
    const next = [...picked, piece];
    const [only, ...others] = movesWith(board, next);
    const size = only?.takes.reduce((sum, { count }) => sum + count, 0);
    if (only && others.length === 0 && size === next.length) onPlay(only);
    else setPicked(next);
  };

  const button = (term: string, piece: Piece) => {
    const others = picked.filter((own) => !isSame(own, piece));
    const isPicked = others.length < picked.length;
    return (
      <button
        key={piece.copy}
        type="button"
        class="piece"
        aria-pressed={isPicked}
        disabled={!canPick(piece)}
        tabIndex={isSame(piece, tabStop) ? 0 : -1}
        onFocus={() => setFocused(piece)}
        onClick={() => (isPicked ? setPicked(others) : pick(piece))}
      >
        <Formula text={term} />
      </button>
    );
  };

  return (
    <>
      <div
        class={`piles ${board.isList ? "list" : ""}`}
        role="toolbar"
        aria-label="Pieces"
        onKeyDown={followArrow}
      >
        {board.piles.map(({ term, count }, pile) => (
          <div key={pile} class="pile">
            {piles[pile]?.map((piece) => button(term, piece))}
            {count > MOST_SHOWN && <span class="aside">and {count - MOST_SHOWN} more</span>}
          </div>
        ))}
      </div>

      <div class="choices" role="group" aria-label="Moves">
        {isOpen &&
          choices.map((move) => (
            <button key={move.name} type="button" onClick={() => onPlay(move)}>
              {isStarred(move) && <span class="star">★ </span>}
              <Equation text={move.equation} />
              {move.at !== null && <small> at {move.at + 1}</small>}
            </button>
          ))}
      </div>
    </>
  );
}
