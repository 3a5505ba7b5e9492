// The page gives the program's rows and refusals. The Python package's tests send it the same requests.

import { expect } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { program } from "./program";
import { button, download, source, test, type } from "./visitor";

/** The page has its own words for a setting. */
function letters(message: string) {
  return message
    .toLowerCase()
    .replace("“teams”", "seats")
    .replace(/[^a-z0-9]/g, "");
}

/** The time of an estimate is measured, and its memory is that of a machine with shorter addresses. */
function portable(json: string) {
  return JSON.parse(json).map((row) =>
    Object.entries(row).filter(([name]) => !["seconds", "bytes", "size"].includes(name)),
  );
}

test("a request has the program's outcome", async ({ page }) => {
  const machine = { device: "cpu", memory: "64M" };
  for (const { command, words, ask = {}, refused } of JSON.parse(
    source("tests/data/requests.json"),
  )) {
    const rules = words.rules && test.info().outputPath("rules.toml");
    if (rules) writeFileSync(rules, words.rules);
    const ran = program(command, {
      ...words,
      ...ask,
      ...machine,
      rules,
      threads: 1,
      format: "json",
    });

    const question = command === "layers" && "layers";
    const address = {
      ...words,
      ...machine,
      position: words.from,
      question,
      by: ask.by,
      counts: ask.counts_only,
    };
    const pairs = Object.entries(address).filter(([, value]) => value);
    await page.goto(
      `#/solve?${pairs.map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&")}`,
    );
    await page.reload();
    // An address would take a number here for the players, as its first release did.
    if (words.seats) await type(page, "or teams", words.seats);
    await button(page, command === "estimate" ? "Will it fit?" : "Solve").click();

    if (refused) {
      const said = await page.getByRole("alert").textContent();
      expect(letters(said)).toBe(letters(ran.stderr.split("error: ").at(-1)));
      continue;
    }
    await expect(page.locator(command === "estimate" ? "table" : ".method")).toBeAttached();
    for (const summary of await page.getByText("The whole estimate").all()) await summary.click();
    expect(portable(await download(page, "JSON"))).toEqual(portable(ran.stdout));
  }
});
