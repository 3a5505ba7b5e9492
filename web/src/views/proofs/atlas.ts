// The proofs of results/atlas.

import { useEffect, useState } from "preact/hooks";
import table from "../../../../results/atlas.csv?raw";
import { readCsv } from "../../csv";

const FILES = import.meta.glob<string>("../../../../results/atlas/*.json", {
  query: "?raw",
  import: "default",
});

interface Entry {
  title: string;
  file: string;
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

const entries = readCsv(table)
  .filter((row) => row.status === "proved")
  .map(({ certificate = "", seats = "" }): [string, Entry] => {
    const file = certificate.replace(".json", "");
    return [seats ? `${file}:${seats}` : file, { title: titleOf(file, seats), file, seats }];
  });

/** By the name that an address has for it. */
export const ATLAS = new Map(entries);

/** Its text once that has come, or null if it cannot be had. */
export function useCertificate(file: string | undefined): string | null | undefined {
  const [loaded, setLoaded] = useState<Record<string, string | null>>({});
  useEffect(() => {
    if (!file) return;
    const keep = (text: string | null) => setLoaded((all) => ({ ...all, [file]: text }));
    FILES[`../../../../results/atlas/${file}.json`]?.().then(keep, () => keep(null));
  }, [file]);
  return file ? loaded[file] : undefined;
}
