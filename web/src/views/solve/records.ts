// Holds a result against the tables of results/. They are fetched only for that.

import { readCsv } from "../../csv";
import { fetchText } from "../../parts/loading";
import type { Row, Words } from "../../solver/protocol";

const FILES = import.meta.glob<string>(["../../../../results/*.csv", "!**/{layers,pieces}-*"], {
  query: "?url",
  import: "default",
  eager: true,
});

export type Comparison = "matches" | "differs" | "unknown";
export type Judge = (row: Row) => Comparison;

/** Says which tables, by their names, are of this job. */
function tablesOf(words: Words): (name: string) => boolean {
  const { rules, from, misere, players, seats } = words;
  const game = words.game?.toLowerCase() ?? "fibonacci";
  const variant = words.variant?.toLowerCase() ?? "standard";
  const isUsual = variant === "standard" && !misere;
  const hasTeams = Boolean(players ?? seats);

  if (rules || from) return () => false;
  if (game === "ordered") return (name) => name === game;
  if (!["fibonacci", "1,1"].includes(game)) {
    return (name) => isUsual && !hasTeams && name === game.replace(":", "-");
  }
  if (hasTeams) return (name) => isUsual && /^(players|seats-)/.test(name);
  if (misere) return (name) => variant === "standard" && name === "misere";
  return (name) => name.split("-")[0] === variant;
}

export async function judgeOf(words: Words): Promise<Judge> {
  const isWanted = tablesOf(words);
  const files = Object.entries(FILES).filter(([path]) =>
    isWanted(path.replace(/^.*\/|\.csv$/g, "")),
  );
  const texts = await Promise.all(files.map(([, url]) => fetchText(url)));

  const play = words.misere ? "misere" : "normal";
  const recorded = texts.flatMap(readCsv).filter((row) => (row.play ?? play) === play);
  const key = (row: Partial<Row>) => `${row.n} ${row.seats}`;
  const byKey = new Map(recorded.map((row) => [key(row), row]));

  return (row) => {
    const record = byKey.get(key(row));
    if (!record) return "unknown";
    return Object.entries(row).every(([column, value]) => record[column] === String(value))
      ? "matches"
      : "differs";
  };
}
