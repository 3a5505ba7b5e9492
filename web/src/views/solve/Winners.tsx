import { dot, type PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import { Unloaded, useLoaded } from "../../parts/loading";
import { Key, look, nameOf, verdict } from "../../parts/Side";
import type { Row, Words } from "../../solver/protocol";
import { BLUE, Chart, RED } from "./Chart";
import { type Comparison, judgeOf } from "./records";
import { Table } from "./Table";

const WORDS: Record<Comparison, string> = {
  matches: "✓ matches",
  differs: "✗ differs",
  unknown: "–",
};

function summary(found: Comparison[]): string {
  const count = (wanted: Comparison) => found.filter((own) => own === wanted).length;
  if (count("differs") > 0) {
    return `${count("differs")} of these rows differ from the project’s records. Please tell us.`;
  }
  if (count("matches") === 0) return "The project has no record of this.";
  if (count("matches") < found.length) {
    return `The project has records of ${count("matches")} of these rows, and they match.`;
  }
  return `${found.length > 1 ? "Every row" : "This"} matches the project’s records.`;
}

function winnerOf({ winner }: Row): string | null {
  return winner === "none" ? null : String(winner);
}

function isSecond(row: Row): boolean {
  return ["2", "B"].includes(String(row.winner));
}

function colourOf(row: Row): string {
  return isSecond(row) ? BLUE : row.winner === "none" ? "grey" : RED;
}

function strip(rows: Row[]): PlotOptions {
  const name = ({ winner }: Row) => (winner === "none" ? "None" : nameOf(String(winner)));
  const domain = [...new Set(rows.map(name))].sort();
  return {
    height: 60 + 28 * domain.length,
    marginLeft: 72,
    ariaLabel: "Who wins each n",
    x: {
      label: "n",
      labelArrow: false,
      labelAnchor: "center",
      inset: 10,
      tickFormat: (n: number) => (n % 1 ? "" : String(n)),
    },
    y: { label: null, domain, tickSize: 0, grid: true },
    marks: [
      dot(rows, {
        x: "n",
        y: name,
        r: Math.min(5, 2 + 80 / rows.length),
        symbol: (row: Row) => (isSecond(row) ? "circle" : "square"),
        fill: colourOf,
      }),
    ],
  };
}

interface Props {
  title: string;
  words: Words;
  rows: Row[];
}

export function Winners({ title, words, rows }: Props): JSX.Element {
  const records = useLoaded(useCallback(() => judgeOf(words), [words]));
  const judge = records.value;

  const [first, second] = rows;
  const hasOneSeating = rows.every((row) => row.seats === first?.seats);
  const colours = new Map(rows.map((row) => [verdict(winnerOf(row)), colourOf(row)]));
  const entries = [...colours].sort().map(([words, colour]) => ({ words, colour }));
  return (
    <>
      {first && !second && (
        <p class="verdict">
          <Key look={look(winnerOf(first))}>{`${verdict(winnerOf(first))}.`}</Key>
        </p>
      )}
      <Unloaded what="The project’s records" loading={records} />
      {judge && (
        <p role="status" class="news">
          {summary(rows.map(judge))}
        </p>
      )}
      {second && hasOneSeating && (
        <Chart name="winners" title={title} options={strip(rows)} entries={entries} />
      )}
      <Table
        name="winners"
        rows={rows}
        extra={judge && { heading: "record", of: (row) => WORDS[judge(row)] }}
      />
    </>
  );
}
