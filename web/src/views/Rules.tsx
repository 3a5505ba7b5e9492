// An editor for a rules file. While those rules are the chosen game, each edit goes into the address.

import type { JSX } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { type Address, amend, gameOf, link, now, resumed, type View } from "../address";
import { DRAFT, recall, remember } from "../memory";
import { Download } from "../parts/Download";
import { Equation, Formula } from "../parts/Formula";
import { Status } from "../parts/Status";
import { useAnswer } from "../solver/useAnswer";
import { Editor } from "./rules/Editor";

const FILES = import.meta.glob<string>("../../../games/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});
const SAMPLES = new Map(
  Object.entries(FILES).map(([path, text]) => [path.replace(/^.*\/|\.toml$/g, ""), text]),
);
/** The milliseconds after the last key before a draft is read. */
const PAUSE = 250;
/** An address would drop rules that are erased, and with them the choice of this game. */
const EMPTY = "\n";

export default function Rules({ address }: { address: Address }): JSX.Element {
  // Nothing but an edit changes a draft. Until there is one, the editor shows the rules of the address.
  const [draft, setDraft] = useState(() => recall(DRAFT));
  const text = draft ?? address.rules ?? SAMPLES.get("pell") ?? "";
  const setText = useCallback((text: string) => {
    setDraft(text);
    remember(DRAFT, text);
    if (now().rules) amend({ rules: text || EMPTY });
  }, []);

  const [rules, setRules] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setRules(text), PAUSE);
    return () => clearTimeout(timer);
  }, [text]);

  const { job, shown: game, again } = useAnswer({ to: "rules", words: { rules } });
  const isSound = job?.state === "done" && rules === text;
  const use = (view: View) =>
    isSound ? link(resumed(view, { ...gameOf(address), game: "", rules })) : undefined;
  const given = address.rules;

  return (
    <div class="columns">
      <section aria-label="Editor">
        <div class="controls">
          <span class="aside">Start from</span>
          {[...SAMPLES].map(([name, sample]) => (
            <button key={name} type="button" onClick={() => setText(sample)}>
              {name}
            </button>
          ))}
        </div>
        <Editor
          text={text}
          fault={rules === text ? job?.fault?.message : undefined}
          onChange={setText}
        />
        <Status job={job} again={again} />
        {given !== undefined && given !== (text || EMPTY) && (
          <p class="notice">
            The other views now use other rules than your draft.{" "}
            <button type="button" onClick={() => setText(text)}>
              Use the draft
            </button>{" "}
            <button type="button" onClick={() => setText(given)}>
              Edit those instead
            </button>
          </p>
        )}
        <div class="controls">
          <a class="button primary" href={use("play")}>
            Play it
          </a>
          <a class="button" href={use("explore")}>
            Explore it
          </a>
          <a class="button" href={use("solve")}>
            Solve it
          </a>
          <a class="button" href={use("proofs")}>
            Prove it
          </a>
          <span class="gap" />
          <Download name="my-game.toml" contents={() => text}>
            Rules file
          </Download>
        </div>
      </section>

      <aside>
        {game && (
          <>
            <h2>{game.name}</h2>
            <p>
              <Formula text={`${game.terms.join(",")},…`} wraps />
            </p>
            <ul class="examples">
              {game.moves.slice(0, 8).map(({ name, equation, isLastResort }) => (
                <li key={name}>
                  <Equation text={equation} />
                  {isLastResort && <small> as a last resort</small>}
                </li>
              ))}
            </ul>
          </>
        )}
        <h2>Writing rules</h2>
        <dl>
          <dt>
            <code>terms</code>
          </dt>
          <dd>The first terms, from 1.</dd>
          <dt>
            <code>next</code>
          </dt>
          <dd>The recurrence: the coefficient of the last term, of the one before, and so on.</dd>
          <dt>
            <code>moves</code>
          </dt>
          <dd>
            A line stands for a move at every <Formula text="i" />. A caret counts copies, and{" "}
            <code>greedy</code> is the greedy sum of what was taken.
          </dd>
        </dl>
      </aside>
    </div>
  );
}
