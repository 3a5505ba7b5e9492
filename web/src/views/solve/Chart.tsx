import { plot, type PlotOptions } from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Download } from "../../parts/Download";

/** They suit both themes and a white page, and differ in lightness. */
export const RED = "#d9503c";
export const BLUE = "#7db8ea";

interface Props {
  name: string;
  options: PlotOptions;
  /** The legend. */
  children?: ComponentChildren;
}

export function Chart({ name, options, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const draw = (width: number) =>
    plot({
      width,
      style: { fontFamily: "'STIX Two Text', serif", fontSize: "15px" },
      marginBottom: 44,
      ...options,
    });
  useEffect(() => {
    if (width === 0) return;
    const chart = draw(width);
    // It is read as one picture. The table below it has the numbers.
    chart.setAttribute("role", "img");
    for (const part of chart.children) part.setAttribute("aria-hidden", "true");
    frame.current?.replaceChildren(chart);
  });

  return (
    <figure>
      <div class="chart" ref={frame} />
      <figcaption class="controls">
        {children}
        <Download
          name={`${name}.svg`}
          contents={() => new XMLSerializer().serializeToString(draw(900))}
        >
          SVG
        </Download>
      </figcaption>
    </figure>
  );
}
