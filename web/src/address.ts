// The address holds all that decides what is shown, such as #/explore?game=quilt&position=1^9.

import { useEffect, useState } from "preact/hooks";
import type { Subject } from "./solver/protocol";

export const VIEWS = ["play", "explore", "solve", "rules", "proofs", "measure"] as const;
export type View = (typeof VIEWS)[number];

/** What is played. These go along from view to view. */
const GAME_KEYS = ["game", "rules", "variant", "misere", "seats"] as const;
const VIEW_KEYS = [
  "n",
  "position",
  "turn",
  "seat",
  "question",
  "by",
  "counts",
  "proof",
  "step",
] as const;

export type Settings = Partial<Record<(typeof GAME_KEYS | typeof VIEW_KEYS)[number], string>>;
export type Address = Settings & { view: View };

function read(): Address {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  // A plus sign that someone types belongs to a position, and is no space.
  const found = new URLSearchParams(query.join("?").replaceAll("+", "%2B"));

  const address: Address = { view: VIEWS.find((view) => view === path) ?? "play" };
  for (const key of [...GAME_KEYS, ...VIEW_KEYS]) {
    address[key] = found.get(key) || undefined;
  }
  return address;
}

export function link({ view, ...settings }: Address): string {
  const legible = (value: string) =>
    encodeURIComponent(value).replace(/%(2B|2C|5E|3A)/g, decodeURIComponent);
  const pairs = Object.entries(settings).flatMap(([key, value]) =>
    value ? [`${key}=${legible(value.toWellFormed())}`] : [],
  );
  return `#/${view}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

export function go(address: Address): void {
  location.hash = link(address);
}

/** The same, with no new entry for Back. */
export function amend(address: Address): void {
  location.replace(link(address));
}

export function gameOf(address: Address): Settings {
  return Object.fromEntries(GAME_KEYS.map((key) => [key, address[key]]));
}

export function subjectOf(address: Address): Subject {
  return {
    game: address.game ?? "fibonacci",
    rules: address.rules,
    variant: address.variant ?? "standard",
    misere: address.misere !== undefined && !["0", "no", "false"].includes(address.misere),
    seats: address.seats,
  };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(read);
  useEffect(() => {
    const follow = () => setAddress(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}
