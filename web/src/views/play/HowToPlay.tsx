import type { JSX } from "preact";
import { Equation } from "../../parts/Formula";
import type { Words } from "../../solver/protocol";
import { useAnswer } from "../../solver/useAnswer";

const EXAMPLES = 7;

/** The rules in three sentences, with the game's own first moves. */
export function HowToPlay({ words, isList }: { words: Words; isList: boolean }): JSX.Element {
  const moves = useAnswer({ to: "rules", words }).shown?.moves ?? [];
  const switches = moves.filter((move) => isList && move.name === "W").slice(0, 1);
  const shown = [...moves.slice(0, EXAMPLES - switches.length), ...switches];

  return (
    <>
      <h2>How to play</h2>
      <p>
        Take turns to replace {isList ? "two neighbours" : "some pieces"} by others
        {words.variant === "accelerated" && ", in one way as often as you like"}:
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
        Whoever moves last <em>{words.misere ? "loses" : "wins"}</em>.
      </p>
    </>
  );
}
