import { csvParseRows } from "d3-dsv";

/** Each row by the names of its columns. d3's own function for that needs `eval`, which the page forbids. */
export function readCsv(text: string): Partial<Record<string, string>>[] {
  const [names = [], ...rows] = csvParseRows(text);
  return rows.map((row) => Object.fromEntries(names.map((name, nth) => [name, row[nth]])));
}
