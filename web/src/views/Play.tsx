// A game against the solver. The address has the game so far, as the number of each move.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Address, amend, gameOf, go, link, now, wordsOf } from "../address";
import { Choice, Field } from "../parts/Field";
import { Equation, Formula } from "../parts/Formula";
import { StatusOfBoard } from "../parts/Refusal";
import type { Board, ShownMove } from "../solver/protocol";
import { useAnswer } from "../solver/useAnswer";
import { HowToPlay } from "./play/HowToPlay";
import { Pieces } from "./play/Pieces";

/** The milliseconds for which the solver seems to think, so that both moves can be seen. */
const PAUSE = 700;

function pathOf(moves: string | undefined): number[] {
  const path = (moves?.split(",") ?? []).map((number) => Number(number) - 1);
  return path.every((nth) => Number.isInteger(nth) && nth >= 0 && nth < 1e6) ? path : [];
}

function goOn(path: number[]): void {
  amend({ moves: path.map((nth) => nth + 1).join(",") });
}

function news(board: Board, user: string | undefined, wantsHint: boolean): string {
  if (board.moves.length === 0) {
    return `No move is left. ${board.winner === user ? "You win!" : "The solver wins."}`;
  }
  if (board.mover !== user) return "The solver is to move.";
  if (!wantsHint) return "Your move. Pick the pieces to replace.";
  if (board.winner === user) return "You can win, by a move with a star.";
  return board.played.length > 0
    ? "Every move loses against perfect play. Try Undo."
    : "Every move loses against perfect play. Try another seat.";
}

export function Play({ address }: { address: Address }): JSX.Element {
  const { position, moves, n = position ? undefined : "9" } = address;
  const words = { ...wordsOf(address), n, from: position };
  const path = pathOf(moves);
  const chosen = Number.parseInt(address.seat ?? "") % 1e6;

  const at = { words, turn: 0 };
  const seated = chosen > 0 ? { at: chosen - 1 } : "winning";
  const following = useAnswer({ to: "board", at, path, user: seated });
  const board = following.shown;
  const current = following.job?.answer;
  const seat = board?.user ?? 0;
  const user = board?.seats[seat];

  const [hinted, setHinted] = useState<Board>();
  const wantsHint = current !== undefined && hinted === current;

  useEffect(() => {
    if (!current?.moves.length || current.mover === user) return;
    const winning = current.moves.findIndex((move) => move.winner === current.mover);
    const timer = setTimeout(() => {
      // The visitor may just have left this position.
      if (link(now()) === link(address)) goOn([...pathOf(address.moves), Math.max(winning, 0)]);
    }, PAUSE);
    return () => clearTimeout(timer);
  }, [current, user, address]);

  // The button that was pressed is gone after a move, so the focus goes to the start of the table.
  const table = useRef<HTMLElement>(null);
  const turnTo = (path: number[]) => {
    table.current?.focus({ preventScroll: true });
    goOn(path);
  };
  const play = (move: ShownMove) => current && turnTo([...path, current.moves.indexOf(move)]);
  const isUsers = (turn: number) => board?.seats[turn % board.seats.length] === user;
  const lastOwn = path.findLastIndex((_, turn) => isUsers(turn));
  const canMove = current !== undefined && current.mover === user && current.moves.length > 0;

  const seats = (board?.seats ?? ["1", "2"]).map((_, nth) => [
    nth + 1,
    ["first", "second"][nth] ?? `from seat ${nth + 1}`,
  ]);
  return (
    <div class="columns">
      <section class="card table" aria-label="The table" tabIndex={-1} ref={table}>
        {board && (
          <div inert={!current}>
            <p class="position">
              <Formula text={board.position} wraps />
            </p>
            <p role="status" class="news">
              {current ? news(current, user, wantsHint) : "\u00a0"}
            </p>
            <Pieces
              key={board.position}
              board={board}
              isOpen={canMove}
              wantsHint={wantsHint}
              onPlay={play}
            />
          </div>
        )}
        <StatusOfBoard following={following} name="play" />
        <div class="controls">
          <button type="button" disabled={!canMove} onClick={() => setHinted(current)}>
            Hint
          </button>
          <button
            type="button"
            disabled={lastOwn < 0}
            onClick={() => turnTo(path.slice(0, lastOwn))}
          >
            Undo
          </button>
          <button type="button" onClick={() => go({ moves: "" })}>
            New game
          </button>
          <span class="gap" />
          <Field
            label={<Formula text="n=" />}
            size={3}
            value={n ?? ""}
            onCommit={(n) => go({ n, position: "" })}
          />
          <Choice
            label="You move"
            value={String(seat + 1)}
            options={Object.fromEntries(seats) as Record<string, string>}
            onChange={(seat) => go({ seat })}
          />
        </div>
      </section>

      <aside>
        <HowToPlay words={wordsOf(address)} isList={board?.isList ?? false} />
        {board && board.played.length > 0 && (
          <>
            <h2>So far</h2>
            <ol class="played" reversed>
              {board.played
                .map((equation, turn) => (
                  <li key={turn}>
                    <span>{isUsers(turn) ? "You" : "Solver"}</span> <Equation text={equation} />
                  </li>
                ))
                .reverse()}
            </ol>
          </>
        )}
        {current && current.moves.length > 0 && (
          <a
            href={link({
              ...gameOf(address),
              view: "explore",
              position: current.position,
              turn: String(path.length % current.seats.length || ""),
            })}
          >
            Explore this position
          </a>
        )}
      </aside>
    </div>
  );
}
