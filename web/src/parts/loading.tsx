// Parts of the site that are fetched when they are wanted, which may fail and be tried again.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

export interface Loading<T> {
  value?: T;
  failures: number;
  again: () => void;
}

export async function fetchText(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

/** Runs each new function. What it has is always that function's. */
export function useLoaded<T>(load: (() => Promise<T>) | undefined): Loading<T> {
  const [found, setFound] = useState<{ by: typeof load; value?: T; failures: number }>();
  const [tries, setTries] = useState(1);

  useEffect(() => {
    let isWanted = true;
    load?.().then(
      (value) => isWanted && setFound({ by: load, value, failures: 0 }),
      () => isWanted && setFound({ by: load, failures: tries }),
    );
    return () => void (isWanted = false);
  }, [load, tries]);

  const own = found?.by === load ? found : undefined;
  return { value: own?.value, failures: own?.failures ?? 0, again: () => setTries(tries + 1) };
}

interface Props {
  what: string;
  loading: Loading<unknown>;
}

/** A browser may hold on to a script's failure until the page is reloaded. */
export function Unloaded({ what, loading: { failures, again } }: Props): JSX.Element | null {
  if (failures === 0) return null;
  return (
    <p role="alert" class="notice fault">
      {what} could not be loaded.{" "}
      <button type="button" onClick={failures > 1 ? () => location.reload() : again}>
        {failures > 1 ? "Reload the page" : "Try again"}
      </button>
    </p>
  );
}
