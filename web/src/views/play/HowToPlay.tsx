import type { JSX } from "preact";
import { Equation } from "../../parts/Formula";
import type { Subject } from "../../solver/protocol";
import { useAnswer } from "../../solver/useJob";

const EXAMPLES = 7;

/** The rules in three sentences, with the game's own first moves. */
export function HowToPlay({ subject, isList }: { subject: Subject; isList: boolean }): JSX.Element {
  const moves = useAnswer({ ask: "rules", subject }).answer?.moves ?? [];
  const switches = moves.filter((move) => isList && move.name === "W").slice(0, 1);
  const shown = [...moves.slice(0, EXAMPLES - switches.length), ...switches];

  return (
    <>
      <h2>How to play</h2>
      <p>
        Take turns to replace {isList ? "two neighbours" : "some pieces"} by others
        {subject.variant === "accelerated" && ", in one way as often as you like"}:
      </p>
      <ul class="examples">
        {shown.map((move) => (
          <li key={move.equation}>
            <Equation text={move.equation} />
          </li>
        ))}
        {moves.length > shown.length && <li>and so on.</li>}
      </ul>
      <p>
        Whoever moves last <em>{subject.misere ? "loses" : "wins"}</em>.
      </p>
    </>
  );
}
