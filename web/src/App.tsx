import type { ComponentType, JSX } from "preact";
import { lazy, Suspense } from "preact/compat";
import { useEffect, useRef } from "preact/hooks";
import { type Address, gameOf, link, useAddress, type View, VIEWS } from "./address";
import { GameBar } from "./parts/GameBar";
import { Explore } from "./views/Explore";
import { Play } from "./views/Play";

interface Page {
  title: string;
  Body: ComponentType<{ address: Address }>;
  /** Whether it stays, with its work and its results, while another view is shown. */
  lasts?: boolean;
}

const PAGES: Record<View, Page> = {
  play: { title: "Play", Body: Play },
  explore: { title: "Explore", Body: Explore },
  solve: { title: "Solve", Body: lazy(() => import("./views/Solve")), lasts: true },
  rules: { title: "Rules", Body: lazy(() => import("./views/Rules")), lasts: true },
  proofs: { title: "Proofs", Body: lazy(() => import("./views/Proofs")) },
  measure: { title: "My GPU", Body: lazy(() => import("./views/Measure")), lasts: true },
};

export function App(): JSX.Element {
  const address = useAddress();
  const latest = useRef(new Map<View, Address>()).current.set(address.view, address);
  useEffect(() => {
    document.title = `${PAGES[address.view].title} · The Zeckendorf game`;
  }, [address.view]);

  // A proof from the atlas brings its own game.
  const isOfAGame = address.view !== "measure" && !(address.view === "proofs" && address.proof);
  const tab = (view: View) => {
    const kept = PAGES[view].lasts ? latest.get(view) : undefined;
    return link({ ...kept, ...gameOf(address), view });
  };

  return (
    <>
      <header>
        <h1>The Zeckendorf game</h1>
        <nav aria-label="Views">
          {VIEWS.map((view) => (
            <a key={view} href={tab(view)} aria-current={view === address.view && "page"}>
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
                <Suspense fallback={null}>
                  <Body address={own} />
                </Suspense>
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
