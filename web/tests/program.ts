// The native program, which the page is held against. scripts/web.sh names it in ZECKGAME.

import { spawnSync } from "node:child_process";

/** Settings are by the names of the flags. One that is true takes no value. */
export function program(command: string, { n, ...settings }: Record<string, unknown>) {
  const flags = Object.entries(settings)
    .filter(([, value]) => value)
    .map(([name, value]) => `--${name.replace("_", "-")}${value === true ? "" : `=${value}`}`);
  const words = [command, ...(n ? [String(n)] : []), ...flags];
  const { status, stdout, stderr, error } = spawnSync(process.env.ZECKGAME, words, {
    encoding: "utf8",
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

export function programRows(command: string, settings: Record<string, unknown>) {
  const { status, stdout, stderr } = program(command, { ...settings, format: "json" });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
