// A walk from position to position, and for a small total the tree below.

import type { ComponentChildren, JSX } from "preact";
import { type Address, gameOf, go, link, subjectOf } from "../address";
import { Download } from "../parts/Download";
import { Field } from "../parts/Field";
import { Equation, Formula } from "../parts/Formula";
import { Graph, movesOf } from "../parts/Graph";
import { StatusOfLabels } from "../parts/Refusal";
import { Key, look, nameOf, verdict } from "../parts/Side";
import { Status } from "../parts/Status";
import type { Board, Tree } from "../solver/protocol";
import { useAnswer } from "../solver/useJob";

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
  const subject = subjectOf(address);
  const { position, n = position ? undefined : "9" } = address;
  const turn = Math.abs(Number.parseInt(address.turn ?? "") % 1e6) || 0;
  const place = { subject, starts: { n, position }, turn };

  const job = useAnswer({ ask: "board", ...place, path: [] });
  const board = job.answer;
  const hasTree = job.state !== "failed" && board !== undefined && board.total <= MOST_FOR_A_TREE;
  const tree = useAnswer(hasTree && job.state === "done" ? { ask: "tree", ...place } : undefined);

  const step: Step = ({ position, turns, label, children, ...rest }) => {
    const next = String((turn + turns) % (board?.seats.length ?? 2) || "");
    const href = link({ ...gameOf(address), view: "explore", position, turn: next });
    // Play can end with no piece, which is not a position to go on from.
    return (
      <a href={position === "nothing" ? undefined : href} aria-label={label} {...rest}>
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
          onChange={(n) => go({ ...address, n, position: "", turn: "" })}
        />
        <Field
          label="or a position"
          size={22}
          value={position ?? ""}
          placeholder={subject.game === "ordered" ? "(2,1,1,3)" : "1^3+2^2+5"}
          onChange={(position) => go({ ...address, n: "", position, turn: "" })}
        />
      </div>
      <StatusOfLabels job={job} inquiry={{ subject, starts: place.starts }} words={["solve"]} />

      {board && (
        <div class={`columns ${hasTree ? "narrow-first" : "single"}`} inert={job.state !== "done"}>
          <Walk board={board} step={step} />
          {tree.state === "done" && tree.answer ? (
            <Below tree={tree.answer} step={step} />
          ) : (
            <div>
              <Status job={tree} />
            </div>
          )}
        </div>
      )}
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

function Below({ tree, step }: { tree: Tree; step: Step }): JSX.Element {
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
      <Graph label="The tree" rows={rows} edges={movesOf(tree.rows)} />
      <figcaption class="controls">
        {!tree.isWhole && <span>The first rows.</span>}
        {winners.map((winner) => (
          <Key key={winner} look={look(winner)}>
            {verdict(winner)}
          </Key>
        ))}
        <Download name="tree.svg" contents={() => tree.svg}>
          SVG
        </Download>
        <Download name="tree.tikz" contents={() => tree.tikz}>
          TikZ
        </Download>
      </figcaption>
    </figure>
  );
}
