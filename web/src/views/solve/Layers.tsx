import { areaY, type PlotOptions, ruleY } from "@observablehq/plot";
import type { JSX } from "preact";
import { Key } from "../../parts/Side";
import type { Inquiry, Row } from "../../solver/protocol";
import { BLUE, Chart, RED } from "./Chart";
import { Table } from "./Table";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export function Layers({
  inquiry: { layers = "", countsOnly },
  rows,
}: {
  inquiry: Inquiry;
  rows: Row[];
}): JSX.Element {
  const bars = { x: layers, curve: "step" } as const;
  // Each layer is as wide as the others, the first and the last too.
  const moved = (by: number) => (row: Row) => ({ ...row, [layers]: Number(row[layers]) + by });
  const padded = [...rows.slice(0, 1).map(moved(-0.5)), ...rows, ...rows.slice(-1).map(moved(0.5))];

  const areas = countsOnly
    ? [areaY(padded, { ...bars, y1: 0, y2: (row: Row) => Number(row.states), fill: "gray" })]
    : [
        areaY(padded, { ...bars, y1: "losing", y2: "states", fill: RED }),
        areaY(padded, { ...bars, y1: 0, y2: "losing", fill: BLUE }),
      ];

  const options: PlotOptions = {
    height: 360,
    marginLeft: 56,
    marginTop: 30,
    ariaLabel: `The ${countsOnly ? "" : "winning and losing "}positions, by ${layers}`,
    x: {
      label: layers,
      labelArrow: false,
      labelAnchor: "center",
      tickFormat: (x: number) => (x % 1 ? "" : String(x)),
    },
    y: {
      label: "positions",
      labelArrow: false,
      tickFormat: (y: number) => (y < 1e15 ? COMPACT.format(y) : y.toExponential()),
      grid: true,
    },
    marks: [...areas, ruleY([0])],
  };

  return (
    <>
      <Chart name="layers" options={options}>
        {!countsOnly && (
          <>
            <Key look="side-0 square">Above: the player to move wins</Key>
            <Key look="side-1 square">Below: loses</Key>
          </>
        )}
      </Chart>
      <Table name="layers" rows={rows} />
    </>
  );
}
