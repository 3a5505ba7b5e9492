import { plot, type PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Download } from "../../parts/Download";
import { asFile, type KeyEntry } from "./saving";

/** They suit both themes and a white page, and differ in lightness. */
export const RED = "#d9503c";
export const BLUE = "#7db8ea";

interface Props {
  name: string;
  options: PlotOptions;
  title: string;
  entries: KeyEntry[];
}

export function Chart({ name, options, title, entries }: Props): JSX.Element {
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
        {entries.map(({ words, colour }) => (
          <span key={words} class="key">
            <span class="swatch" style={{ background: colour }} />
            {words}
          </span>
        ))}
        <Download name={`${name}.svg`} contents={() => asFile(draw(900), title, entries)}>
          SVG
        </Download>
      </figcaption>
    </figure>
  );
}
