// A game against the solver. The game so far is the index of each move.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Address, gameOf, go, link, subjectOf } from "../address";
import { Choice, Field } from "../parts/Field";
import { Equation, Formula } from "../parts/Formula";
import { StatusOfLabels } from "../parts/Refusal";
import type { Board, Move } from "../solver/protocol";
import { useAnswer } from "../solver/useJob";
import { HowToPlay } from "./play/HowToPlay";
import { Pieces } from "./play/Pieces";

/** The milliseconds for which the solver seems to think, so that both moves can be seen. */
const PAUSE = 700;

export function Play({ address }: { address: Address }): JSX.Element {
  const [round, setRound] = useState(0);
  return <Match key={link(address) + round} address={address} again={() => setRound(round + 1)} />;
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

function Match({ address, again }: { address: Address; again: () => void }): JSX.Element {
  const subject = subjectOf(address);
  const { position, n = position ? undefined : "9" } = address;
  const seat = Math.max(Number.parseInt(address.seat ?? "") - 1 || 0, 0);

  const [path, setPath] = useState<number[]>([]);
  const [wantsHint, setWantsHint] = useState(false);
  const job = useAnswer({
    ask: "board",
    subject,
    starts: { n, position },
    turn: 0,
    path,
    user: seat,
  });
  const board = job.answer;
  const user = board?.seats[seat];
  const current = job.state === "done" ? board : undefined;

  useEffect(() => {
    if (!current?.moves.length || current.mover === user) return;
    const winning = current.moves.findIndex((move) => move.winner === current.mover);
    const timer = setTimeout(() => setPath((path) => [...path, Math.max(winning, 0)]), PAUSE);
    return () => clearTimeout(timer);
  }, [current, user]);

  // The button that was pressed is gone after a move, so the focus goes to the start of the table.
  const table = useRef<HTMLElement>(null);
  const goOn = (next: number[]) => {
    setPath(next);
    setWantsHint(false);
    table.current?.focus({ preventScroll: true });
  };
  const play = (move: Move) => current && goOn([...path, current.moves.indexOf(move)]);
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
          <>
            <p class="position">
              <Formula text={board.position} wraps />
            </p>
            <p role="status" class="news">
              {news(board, user, wantsHint)}
            </p>
            <Pieces
              key={board.position}
              board={board}
              isOpen={canMove}
              wantsHint={wantsHint}
              onPlay={play}
            />
          </>
        )}
        <StatusOfLabels job={job} inquiry={{ subject, starts: { n, position } }} words={["play"]} />
        <div class="controls">
          <button type="button" disabled={!canMove} onClick={() => setWantsHint(true)}>
            Hint
          </button>
          <button type="button" disabled={lastOwn < 0} onClick={() => goOn(path.slice(0, lastOwn))}>
            Undo
          </button>
          <button type="button" onClick={again}>
            New game
          </button>
          <span class="gap" />
          <Field
            label={<Formula text="n=" />}
            size={3}
            value={n ?? ""}
            onChange={(n) => go({ ...address, n, position: "" })}
          />
          <Choice<string>
            label="You move"
            value={String(seat + 1)}
            options={Object.fromEntries(seats) as Record<string, string>}
            onChange={(seat) => go({ ...address, seat })}
          />
        </div>
      </section>

      <aside>
        <HowToPlay subject={subject} isList={board?.isList ?? false} />
        {board && board.played.length > 0 && (
          <>
            <h2>So far</h2>
            <ol class="played">
              {board.played.map((equation, turn) => (
                <li key={turn}>
                  <span>{isUsers(turn) ? "You" : "Solver"}</span> <Equation text={equation} />
                </li>
              ))}
            </ol>
          </>
        )}
        {board && board.moves.length > 0 && (
          <a
            href={link({
              ...gameOf(address),
              view: "explore",
              position: board.position,
              turn: String(path.length % board.seats.length || ""),
            })}
          >
            Explore this position
          </a>
        )}
      </aside>
    </div>
  );
}
