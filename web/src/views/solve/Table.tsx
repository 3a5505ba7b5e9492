import { csvFormat } from "d3-dsv";
import type { JSX } from "preact";
import { Download } from "../../parts/Download";
import type { Row } from "../../solver/protocol";

/** A download has them all. */
const MOST_SHOWN = 1000;
const HEADINGS: Record<string, string> = {
  states: "positions",
  edges: "moves",
  grundy: "Grundy value",
};

/** These come as text where they may be too large for a number. */
const COUNTS = ["states", "edges", "terminal"];

/** With thin spaces between its thousands. */
export function whole(number: string | number): string {
  return BigInt(number) < 10_000
    ? String(number)
    : BigInt(number).toLocaleString("en").replaceAll(",", "\u202f");
}

interface Props {
  name: string;
  rows: Row[];
  /** A further column, which is not downloaded. */
  extra?: { heading: string; of: (row: Row) => string };
}

export function Table({ name, rows, extra }: Props): JSX.Element {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "states_exact");
  const cell = (row: Row, column: string) => {
    const value = column === "states" ? (row.states_exact ?? row.states) : row[column];
    if (typeof value === "number" && !Number.isInteger(value)) return String(value);
    const isCount = typeof value === "string" && COUNTS.includes(column);
    return typeof value === "number" || isCount ? whole(value) : String(value ?? "–");
  };

  return (
    <figure>
      <div class="scroll" role="group" aria-label="Table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column} class={`column-${column}`}>
                  {HEADINGS[column] ?? column}
                </th>
              ))}
              {extra && <th>{extra.heading}</th>}
            </tr>
          </thead>
          <tbody>
            {rows.slice(-MOST_SHOWN).map((row, nth) => (
              <tr key={nth}>
                {columns.map((column) => (
                  <td key={column} class={`column-${column}`}>
                    {cell(row, column)}
                  </td>
                ))}
                {extra && <td>{extra.of(row)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <figcaption class="controls">
        {rows.length > MOST_SHOWN && (
          <span>
            The last {MOST_SHOWN} of {whole(rows.length)} rows.
          </span>
        )}
        <Download name={`${name}.csv`} contents={() => `${csvFormat(rows)}\n`}>
          CSV
        </Download>
        <Download name={`${name}.json`} contents={() => JSON.stringify(rows, null, 2)}>
          JSON
        </Download>
      </figcaption>
    </figure>
  );
}
