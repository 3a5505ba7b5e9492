import { areaY, type PlotOptions, ruleY } from "@observablehq/plot";
import type { JSX } from "preact";
import type { OfLayers, Row } from "../../solver/protocol";
import { BLUE, Chart, RED } from "./Chart";
import { Table } from "./Table";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

const LABELLED = [
  { words: "Above: the player to move wins", colour: RED },
  { words: "Below: the player to move loses", colour: BLUE },
];
const UNLABELLED = [{ words: "All positions", colour: "gray" }];

interface Props {
  title: string;
  ask: OfLayers;
  rows: Row[];
}

export function Layers({ title, ask, rows }: Props): JSX.Element {
  const layers = ask.by?.toLowerCase() ?? "depth";
  const countsOnly = ask.counts_only;
  const isOfOneN = rows[0]?.n === rows.at(-1)?.n;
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
      {isOfOneN && (
        <Chart
          name="layers"
          title={title}
          options={options}
          entries={countsOnly ? UNLABELLED : LABELLED}
        />
      )}
      <Table name="layers" rows={rows} />
    </>
  );
}
