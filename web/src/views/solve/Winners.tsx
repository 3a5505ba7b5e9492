import { dot, type PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { nameOf } from "../../parts/Side";
import type { Inquiry, Row } from "../../solver/protocol";
import { BLUE, Chart, RED } from "./Chart";
import { type Comparison, type Judge, judgeOf } from "./records";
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

function strip(rows: Row[]): PlotOptions {
  const name = ({ winner }: Row) => (winner === "none" ? "None" : nameOf(String(winner)));
  const domain = [...new Set(rows.map(name))].sort();
  const isSecond = (row: Row) => ["2", "B"].includes(String(row.winner));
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
        fill: (row: Row) => (isSecond(row) ? BLUE : row.winner === "none" ? "grey" : RED),
      }),
    ],
  };
}

export function Winners({ inquiry, rows }: { inquiry: Inquiry; rows: Row[] }): JSX.Element {
  const [records, setRecords] = useState<{ key: string; judge: Judge }>();
  const key = JSON.stringify(inquiry);
  useEffect(() => {
    void judgeOf(JSON.parse(key) as Inquiry).then((judge) => setRecords({ key, judge }));
  }, [key]);

  const judge = records?.key === key ? records.judge : undefined;
  const hasOneSeating = rows.every((row) => row.seats === rows[0]?.seats);
  return (
    <>
      {judge && (
        <p role="status" class="news">
          {summary(rows.map(judge))}
        </p>
      )}
      {rows.length > 1 && hasOneSeating && <Chart name="winners" options={strip(rows)} />}
      <Table
        name="winners"
        rows={rows}
        extra={judge && { heading: "record", of: (row) => WORDS[judge(row)] }}
      />
    </>
  );
}
