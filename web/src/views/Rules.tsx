// An editor for a rules file. The library reads each draft, and the address takes one on request.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Address, gameOf, link } from "../address";
import { Download } from "../parts/Download";
import { Equation, Formula } from "../parts/Formula";
import { Status } from "../parts/Status";
import { useAnswer } from "../solver/useJob";
import { Editor } from "./rules/Editor";

const FILES = import.meta.glob<string>("../../../games/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});
const SAMPLES = new Map(
  Object.entries(FILES).map(([path, text]) => [path.replace(/^.*\/|\.toml$/g, ""), text]),
);
/** A draft outlasts a reload of the page. */
const DRAFT = "zeckgame rules";
/** The milliseconds after the last key before a draft is read. */
const PAUSE = 250;

function drafts(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined; // The visitor has turned storage off.
  }
}

export default function Rules({ address }: { address: Address }): JSX.Element {
  const given = address.rules ?? "";
  const [text, setText] = useState(
    () => drafts()?.getItem(DRAFT + given) ?? (given || (SAMPLES.get("pell") ?? "")),
  );
  const [shown, setShown] = useState(given);
  if (given !== shown) {
    setShown(given);
    if (given) setText(given);
  }

  const [rules, setRules] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => {
      setRules(text);
      drafts()?.setItem(DRAFT + given, text);
    }, PAUSE);
    return () => clearTimeout(timer);
  }, [text, given]);

  const job = useAnswer({
    ask: "rules",
    subject: { game: "", rules, variant: "standard", misere: false },
  });
  const game = job.answer;
  const isSound = job.state === "done" && rules === text;
  const use = (view: Address["view"]) =>
    isSound ? link({ ...gameOf(address), view, game: "", rules }) : undefined;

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
          fault={rules === text ? job.fault?.message : undefined}
          onChange={setText}
        />
        <Status job={job} />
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
