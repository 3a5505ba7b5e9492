// Positions in a row for each depth. The browser lays out the rows, and the lines follow.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A depth, and an index in that row. */
export type Spot = [number, number];

export interface Edge {
  from: Spot;
  to: Spot;
  class?: string;
}

export function movesOf(rows: { children: number[] }[][]): Edge[] {
  return rows.flatMap((row, depth) =>
    row.flatMap(({ children }, index) =>
      children.map((child): Edge => ({ from: [depth, index], to: [depth + 1, child] })),
    ),
  );
}

interface Box {
  x: number;
  top: number;
  bottom: number;
}

function measure(sheet: HTMLElement): Box[][] {
  const origin = sheet.getBoundingClientRect();
  return [...sheet.querySelectorAll(".row")].map((row) =>
    [...row.children].map((node) => {
      const { left, width, top, bottom } = node.getBoundingClientRect();
      return {
        x: left + width / 2 - origin.left,
        top: top - origin.top,
        bottom: bottom - origin.top,
      };
    }),
  );
}

interface Props {
  label: string;
  /** An element for each node. */
  rows: ComponentChildren[][];
  edges: Edge[];
  /** Who moves in each row, and so on round the table. */
  movers: string[];
}

export function Graph({ label, rows, edges, movers }: Props): JSX.Element {
  const sheet = useRef<HTMLDivElement>(null);
  const [boxes, setBoxes] = useState<Box[][]>([]);
  const [ems, setEms] = useState(1);

  useLayoutEffect(() => {
    const element = sheet.current;
    if (!element) return;
    // An observer also reports once when it begins.
    const observer = new ResizeObserver(() => {
      setBoxes(measure(element));
      // The style sheet shrinks the type until so many ems fit. Rounding must not keep changing them.
      const found = element.offsetWidth / Number.parseFloat(getComputedStyle(element).fontSize);
      setEms((ems) => (Math.abs(found + 1 - ems) > 1 ? found + 1 : ems));
    });
    for (const part of [element, ...element.querySelectorAll(".row > *")]) observer.observe(part);
    return () => observer.disconnect();
  }, [rows]);

  useLayoutEffect(() => {
    const frame = sheet.current?.parentElement;
    frame?.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, 0);
  }, [rows.length, ems]);

  const line = (edge: Edge) => {
    const [from, to] = [edge.from, edge.to].map(([depth, index]) => boxes[depth]?.[index]);
    return (
      from && to && <line class={edge.class} x1={from.x} y1={from.bottom} x2={to.x} y2={to.top} />
    );
  };

  return (
    <div class="graph" role="group" aria-label={label} tabIndex={0}>
      <div class="sheet" ref={sheet} style={{ "--ems": ems }}>
        <svg aria-hidden="true">{edges.map(line)}</svg>
        {rows.map((row, depth) => (
          <div key={depth} class="row" data-mover={movers[depth % movers.length]}>
            {row}
          </div>
        ))}
      </div>
    </div>
  );
}
