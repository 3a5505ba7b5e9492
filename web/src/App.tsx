import type { ComponentType, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Address, gameOf, link, resumed, useAddress, type View, VIEWS } from "./address";
import { GameBar } from "./parts/GameBar";
import { Unloaded, useLoaded } from "./parts/loading";
import { Explore } from "./views/Explore";
import { Play } from "./views/Play";

type Body = ComponentType<{ address: Address }>;

interface Page {
  title: string;
  Body: Body;
  /** Whether it stays, with its jobs and their results, while another view is shown. */
  lasts?: boolean;
}

/** A view that is fetched when it is first shown. */
function later(load: () => Promise<{ default: Body }>): Body {
  return function Later({ address }) {
    const view = useLoaded(load);
    if (view.value) return <view.value.default address={address} />;
    return <Unloaded what="This view" loading={view} />;
  };
}

const PAGES: Record<View, Page> = {
  play: { title: "Play", Body: Play },
  explore: { title: "Explore", Body: Explore },
  solve: { title: "Solve", Body: later(() => import("./views/Solve")), lasts: true },
  rules: { title: "Rules", Body: later(() => import("./views/Rules")), lasts: true },
  proofs: { title: "Proofs", Body: later(() => import("./views/Proofs")) },
  measure: { title: "My GPU", Body: later(() => import("./views/Measure")), lasts: true },
};

export function App(): JSX.Element {
  const address = useAddress();
  const latest = useRef(new Map<View, Address>()).current.set(address.view, address);
  useEffect(() => {
    document.title = `${PAGES[address.view].title} · The Zeckendorf game`;
  }, [address.view]);

  // A proof from the atlas brings its own game.
  const isOfAGame = address.view !== "measure" && !(address.view === "proofs" && address.proof);

  return (
    <>
      <header>
        <h1>The Zeckendorf game</h1>
        <nav aria-label="Views">
          {VIEWS.map((view) => (
            <a
              key={view}
              href={link(resumed(view, gameOf(address)))}
              aria-current={view === address.view && "page"}
            >
              {PAGES[view].title}
            </a>
          ))}
        </nav>
      </header>
      {isOfAGame && <GameBar address={address} />}

      <main>
        {[...latest].map(([view, own]) => {
          const { Body, lasts } = PAGES[view];
          return (
            (lasts || view === address.view) && (
              <div key={view} class={view} hidden={view !== address.view}>
                <Body address={own} />
              </div>
            )
          );
        })}
      </main>

      <footer>
        Everything here is computed in your browser, by <code>zeckgame</code>, and nothing is sent
        anywhere. The game is due to Baird-Smith, Epstein, Flint and Miller.{" "}
        <a href="./licenses.txt">Licences</a>
      </footer>
    </>
  );
}
