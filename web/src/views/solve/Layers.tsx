import { areaY, type PlotOptions, ruleY } from "@observablehq/plot";
import type { JSX } from "preact";
import { Key } from "../../parts/Side";
import type { Inquiry, Row } from "../../solver/protocol";
import { BLUE, Chart, RED } from "./Chart";
import { Table } from "./Table";

export function Layers({
  inquiry: { layers = "" },
  rows,
}: {
  inquiry: Inquiry;
  rows: Row[];
}): JSX.Element {
  const bars = { x: layers, curve: "step" } as const;
  // Each layer is as wide as the others, the first and the last too.
  const edges = [-0.5, 0.5].map((half) => {
    const row = rows.at(half < 0 ? 0 : -1);
    return [{ ...row, [layers]: Number(row?.[layers]) + half }];
  });
  const padded = [...(edges[0] ?? []), ...rows, ...(edges[1] ?? [])];

  const options: PlotOptions = {
    height: 360,
    marginLeft: 56,
    marginTop: 30,
    ariaLabel: `The winning and losing positions, by ${layers}`,
    x: {
      label: layers,
      labelArrow: false,
      labelAnchor: "center",
      tickFormat: (x: number) => (x % 1 ? "" : String(x)),
    },
    y: { label: "positions", labelArrow: false, tickFormat: "~s", grid: true },
    marks: [
      areaY(padded, { ...bars, y1: "losing", y2: "states", fill: RED }),
      areaY(padded, { ...bars, y1: 0, y2: "losing", fill: BLUE }),
      ruleY([0]),
    ],
  };

  return (
    <>
      <Chart name="layers" options={options}>
        <Key look="side-0 square">Above: the player to move wins</Key>
        <Key look="side-1 square">Below: loses</Key>
      </Chart>
      <Table name="layers" rows={rows} />
    </>
  );
}
