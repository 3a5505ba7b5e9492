import type { JSX } from "preact";
import { type Address, go, wordsOf } from "../address";
import { DRAFT, OWN_RULES, recall, remember } from "../memory";
import { useAnswer } from "../solver/useAnswer";
import { Choice, Field, Tick } from "./Field";

const GENERAL = "2,1";
const HOLE = "black-hole:";
const FIRST_HOLE = `${HOLE}4`;
const GAMES = {
  fibonacci: "Fibonacci",
  tribonacci: "Tribonacci",
  [GENERAL]: "(c, k)",
  quilt: "Quilt",
  [FIRST_HOLE]: "Black hole",
  bergman: "Bergman",
  ordered: "Ordered",
};
const VARIANTS = { standard: "Standard", reversed: "Reversed", accelerated: "Accelerated" };

/** The entry of the list that a game comes under. */
function kindOf(game: string): string {
  const name = game.toLowerCase();
  if (name.startsWith(HOLE)) return FIRST_HOLE;
  return Object.hasOwn(GAMES, name) ? name : GENERAL;
}

/** What is played, in every view. */
export function GameBar({ address }: { address: Address }): JSX.Element {
  const { game = "fibonacci", rules, variant = "standard", players = "", seats = "" } = address;
  const kind = rules ? "own" : kindOf(game);
  const play = (game: string) => go({ game, rules: "" });

  if (rules) remember(OWN_RULES, rules);
  const own = rules ?? recall(DRAFT) ?? recall(OWN_RULES);
  const name = useAnswer(own ? { to: "rules", words: { rules: own } } : undefined).shown?.name;

  return (
    <div class="game-bar controls" role="group" aria-label="The game">
      <Choice
        label="Game"
        value={kind}
        options={own ? { own: name ? `Your rules: ${name}` : "Your rules", ...GAMES } : GAMES}
        onChange={(kind) => (kind === "own" ? go({ game: "", rules: own }) : play(kind))}
      />
      {kind === GENERAL && (
        <Field label={<i>c, k</i>} size={4} value={game} onCommit={(ck) => play(ck || game)} />
      )}
      {kind === FIRST_HOLE && (
        <Field
          label="at term"
          size={2}
          value={game.slice(HOLE.length)}
          onCommit={(term) => play(HOLE + term)}
        />
      )}
      <Choice
        label="Variant"
        value={variant.toLowerCase()}
        options={VARIANTS}
        onChange={(variant) => go({ variant })}
      />
      <Field
        label="Players"
        size={2}
        value={players}
        placeholder={seats ? "" : "2"}
        onCommit={(players) => go({ players, seats: "" })}
      />
      <Field
        label="or teams"
        size={8}
        value={seats}
        placeholder="AAB"
        onCommit={(seats) => go({ seats, players: "" })}
      />
      <Tick
        label="Misère"
        isOn={wordsOf(address).misere === true}
        onChange={(isOn) => go({ misere: isOn ? "yes" : "" })}
      />
    </div>
  );
}
