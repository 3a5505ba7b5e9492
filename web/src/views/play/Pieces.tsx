// The pieces on the table, and the moves that those which are picked could be a part of.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Equation, Formula } from "../../parts/Formula";
import type { Board, Move } from "../../solver/protocol";

/** A pile shows no more pieces than this. */
const MOST_SHOWN = 48;

interface Piece {
  /** In a list, each piece is a pile. */
  pile: number;
  copy: number;
}

function takes(board: Board, move: Move, pile: number): number {
  if (move.at !== null) return Number(pile >= move.at && pile < move.at + move.takes.length);
  return move.takes.find(({ term }) => term === board.piles[pile]?.term)?.count ?? 0;
}

function movesWith(board: Board, picked: Piece[]): Move[] {
  const from = (pile: number) => picked.filter((piece) => piece.pile === pile).length;
  return board.moves.filter((move) =>
    picked.every(({ pile }) => from(pile) <= takes(board, move, pile)),
  );
}

interface Props {
  board: Board;
  /** Whether the user may move. */
  isOpen: boolean;
  wantsHint: boolean;
  onPlay: (move: Move) => void;
}

export function Pieces({ board, isOpen, wantsHint, onPlay }: Props): JSX.Element {
  const [picked, setPicked] = useState<Piece[]>([]);

  const pick = (piece: Piece) => {
    const next = [...picked, piece];
    const [only, ...others] = movesWith(board, next);
    const size = only?.takes.reduce((sum, { count }) => sum + count, 0);
    if (only && others.length === 0 && size === next.length) onPlay(only);
    else setPicked(next);
  };

  const button = (term: string, piece: Piece) => {
    const others = picked.filter(({ pile, copy }) => pile !== piece.pile || copy !== piece.copy);
    const isPicked = others.length < picked.length;
    return (
      <button
        key={piece.copy}
        type="button"
        class="piece"
        aria-pressed={isPicked}
        disabled={!isOpen || movesWith(board, [...others, piece]).length === 0}
        onClick={() => (isPicked ? setPicked(others) : pick(piece))}
      >
        <Formula text={term} />
      </button>
    );
  };

  return (
    <>
      <div class={`piles ${board.isList ? "list" : ""}`} role="group" aria-label="Pieces">
        {board.piles.map(({ term, count }, pile) => (
          <div key={pile} class="pile">
            {Array.from({ length: Math.min(count, MOST_SHOWN) }, (_, copy) =>
              button(term, { pile, copy }),
            )}
            {count > MOST_SHOWN && <span class="aside">and {count - MOST_SHOWN} more</span>}
          </div>
        ))}
      </div>

      <div class="choices" role="group" aria-label="Moves">
        {isOpen &&
          movesWith(board, picked).map((move) => (
            <button key={move.name} type="button" onClick={() => onPlay(move)}>
              {wantsHint && move.winner === board.mover && <span class="star">★ </span>}
              <Equation text={move.equation} />
              {move.at !== null && <small> at {move.at + 1}</small>}
            </button>
          ))}
      </div>
    </>
  );
}
