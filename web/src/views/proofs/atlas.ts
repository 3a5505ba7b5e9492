// The proofs of results/atlas.

import table from "../../../../results/atlas.csv?raw";
import { readCsv } from "../../csv";

const FILES = import.meta.glob<string>("../../../../results/atlas/*.json", {
  query: "?url",
  import: "default",
  eager: true,
});

interface Entry {
  title: string;
  group: string;
  url?: string;
  /** Empty for two players. */
  seats: string;
}

function titleOf(file: string, seats: string): string {
  const game = file
    .replace(/^(seats-.*|players)$/, "fibonacci")
    .replace("-players", "")
    .replace("-misere", ", misère")
    .replace(/^c(\d+)-k(\d+)/, "($1, $2) game")
    .replace(/^black-hole-/, "black hole at term ");
  const who = seats.includes("|")
    ? `, ${seats.split("|").length} players`
    : seats && `, seats ${seats}`;
  return game.charAt(0).toUpperCase() + game.slice(1) + who;
}

function groupOf(file: string, seats: string): string {
  const sizes = /^seats-(\d+)v(\d+)/.exec(file);
  if (sizes) return `Teams of ${sizes[1]} and ${sizes[2]}`;
  if (seats) return "More than two players";
  return /^c\d/.test(file) ? "Two players, (c, k) games" : "Two players";
}

const entries = readCsv(table)
  .filter((row) => row.status === "proved")
  .map(({ certificate = "", seats = "" }): [string, Entry] => {
    const file = certificate.replace(".json", "");
    const url = FILES[`../../../../results/atlas/${certificate}`];
    const entry = { title: titleOf(file, seats), group: groupOf(file, seats), url, seats };
    return [seats ? `${file}:${seats}` : file, entry];
  });

/** By the name that an address has for it. */
export const ATLAS = new Map(entries);

/** Those names with their titles, under headings. Two players come first. */
export const GROUPS = new Map<string, Record<string, string>>([
  ["Two players", {}],
  ["Two players, (c, k) games", {}],
]);
for (const [key, { group, title }] of entries) {
  GROUPS.set(group, { ...GROUPS.get(group), [key]: title });
}
