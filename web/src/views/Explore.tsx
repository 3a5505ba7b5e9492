// A walk from position to position, and for a small total the tree below.

import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { type Address, gameOf, go, link, wordsOf } from "../address";
import { Downloads } from "../parts/Download";
import { Field } from "../parts/Field";
import { Equation, Formula } from "../parts/Formula";
import { Graph, movesOf } from "../parts/Graph";
import { StatusOfBoard } from "../parts/Refusal";
import { Key, look, nameOf, verdict } from "../parts/Side";
import { Status } from "../parts/Status";
import type { Board, ShownTree } from "../solver/protocol";
import { useAnswer } from "../solver/useAnswer";

/** A tree takes a solve of its own, which up to this total is over in a moment. */
const MOST_FOR_A_TREE = 30;

interface StepProps {
  position: string;
  /** How many turns further on it is. */
  turns: number;
  class: string;
  label: string;
  children: ComponentChildren;
}

type Step = (props: StepProps) => JSX.Element;

export function Explore({ address }: { address: Address }): JSX.Element {
  const { position, n = position ? undefined : "9" } = address;
  const turn = Math.abs(Number.parseInt(address.turn ?? "") % 1e6) || 0;
  const at = { words: { ...wordsOf(address), n, from: position }, turn };

  const following = useAnswer({ to: "board", at, path: [], user: null });
  const board = following.shown;
  const isCurrent = following.job?.state === "done";
  const hasTree = board !== undefined && board.total <= MOST_FOR_A_TREE;
  const tree = useAnswer(hasTree && isCurrent ? { to: "tree", at } : undefined);

  // The link that was followed is gone after a step, so the focus goes to the new position.
  const walk = useRef<HTMLDivElement>(null);
  const keepFocus = () => walk.current?.focus({ preventScroll: true });

  const step: Step = ({ position, turns, label, children, ...rest }) => {
    const next = String((turn + turns) % (board?.seats.length ?? 2) || "");
    const href = link({ ...gameOf(address), view: "explore", position, turn: next });
    // Play can end with no piece, which is not a position to go on from.
    return (
      <a
        href={position === "nothing" ? undefined : href}
        aria-label={label}
        onClick={keepFocus}
        {...rest}
      >
        {children}
      </a>
    );
  };

  return (
    <>
      <div class="controls">
        <Field
          label={<Formula text="n=" />}
          size={4}
          value={n ?? ""}
          onCommit={(n) => go({ n, position: "" })}
        />
        <Field
          label="or a position"
          size={22}
          value={position ?? ""}
          placeholder={address.game === "ordered" ? "(2,1,1,3)" : "1^3+2^2+5"}
          onCommit={(position) => go({ n: "", position })}
        />
      </div>
      <StatusOfBoard following={following} name="solve" />

      <div ref={walk} tabIndex={-1}>
        {board && (
          <div class={`columns ${hasTree ? "narrow-first" : "single"}`} inert={!isCurrent}>
            <Walk board={board} step={step} />
            {tree.job?.answer ? (
              <Below tree={tree.job.answer} step={step} />
            ) : (
              <div>
                <Status job={tree.job} again={tree.again} />
              </div>
            )}
          </div>
        )}
      </div>
    </>
  );
}

function Walk({ board, step }: { board: Board; step: Step }): JSX.Element {
  return (
    <section class="card walk" aria-label="The position">
      <p class="position">
        <Formula text={board.position} wraps />
      </p>
      <p role="status" class="news">
        {board.moves.length > 0 ? `${nameOf(board.mover)} is to move. ` : "No move is left. "}
        <Key look={look(board.winner)}>{`${verdict(board.winner)}.`}</Key>
      </p>
      <ul class="moves">
        {board.moves.map(({ name, equation, result, winner }) => {
          const outcome = winner === board.mover ? "wins" : winner === null ? "open" : "loses";
          const children = (
            <>
              <span class="aside">
                <Equation text={equation} />
              </span>
              <Formula text={result} wraps />
              <span class="outcome">{outcome === "wins" ? "★ wins" : outcome}</span>
            </>
          );
          const label = `${equation} ${outcome}, and leads to ${result}`;
          return (
            <li key={name}>
              {step({ position: result, turns: 1, class: outcome, label, children })}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function Below({ tree, step }: { tree: ShownTree; step: Step }): JSX.Element {
  const winners = [...new Set(tree.rows.flat().map((node) => node.winner))].sort();
  const rows = tree.rows.map((row, turns) =>
    row.map(({ position, winner }) => {
      const label = `${position}: ${verdict(winner)}`;
      return step({
        position,
        turns,
        class: `node ${look(winner)}`,
        label,
        children: <Formula text={position} />,
      });
    }),
  );

  return (
    <figure>
      <Graph
        label="The tree"
        rows={rows}
        edges={movesOf(tree.rows)}
        movers={tree.movers.map((side) => nameOf(side))}
      />
      <figcaption class="controls">
        {!tree.isWhole && <span>The first rows.</span>}
        {winners.map((winner) => (
          <Key key={winner} look={look(winner)}>
            {verdict(winner)}
          </Key>
        ))}
        <Downloads name="tree" drawing={tree.drawing} />
      </figcaption>
    </figure>
  );
}
