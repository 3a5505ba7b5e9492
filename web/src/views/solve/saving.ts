// A chart as a file that can be read apart from the page.

export interface KeyEntry {
  words: string;
  colour: string;
}

const NAMESPACE = "http://www.w3.org/2000/svg";
const LINE = 26;
/** About the width of a letter, in pixels. */
const LETTER = 8;

function element(name: string, attributes: Record<string, string | number>, text = ""): Element {
  const made = document.createElementNS(NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** On white, with its title above and its key below. */
export function asFile(chart: Element, title: string, key: KeyEntry[]): string {
  const width = Math.max(Number(chart.getAttribute("width")), LETTER * title.length);
  const bottom = 1.5 * LINE + Number(chart.getAttribute("height"));
  const height = bottom + LINE * key.length + LINE / 2;
  const sheet = element("svg", { width, height, "font-family": "serif", color: "black" });

  chart.setAttribute("y", String(1.5 * LINE));
  sheet.append(
    element("rect", { width, height, fill: "white" }),
    element("text", { x: width / 2, y: LINE, "text-anchor": "middle", "font-size": 17 }, title),
    chart,
  );
  for (const [nth, { words, colour }] of key.entries()) {
    const y = bottom + LINE * nth;
    sheet.append(
      element("rect", { x: 60, y: y + 4, width: 15, height: 15, fill: colour }),
      element("text", { x: 82, y: y + 17, "font-size": 15 }, words),
    );
  }
  return new XMLSerializer().serializeToString(sheet);
}
