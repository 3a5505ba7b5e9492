// What a visitor does in more than one view.

import { test as base, expect, type Page } from "@playwright/test";
import { csvParse } from "d3-dsv";
import { readFileSync } from "node:fs";

/** Every test also fails on an uncaught error, and on any request but for one of the site's files. */
export const test = base.extend({
  page: async ({ page, context, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(baseURL) && request.method() === "GET";
      if (!isOwn && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function source(name: string) {
  return readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");
}

/** The program's row. */
export function recorded(table: string, n: number) {
  return csvParse(source(`results/${table}.csv`)).find((row) => row.n === String(n));
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export function tab(page: Page, name: string) {
  return page.getByRole("navigation").getByRole("link", { name });
}

export function field(page: Page, label: string) {
  return page.getByRole("textbox", { name: label, exact: true });
}

/** Erases a field and types into it, key by key. */
export async function type(page: Page, label: string, text: string, last = "Tab") {
  const own = field(page, label);
  await own.press("End");
  for (let left = (await own.inputValue()).length; left > 0; left--) {
    await page.keyboard.press("Backspace");
  }
  await page.keyboard.type(text);
  await page.keyboard.press(last);
}

/** What the legend of a saved tree says of the colour of its first node. */
export function rootOf(tikz: string) {
  const [first, ...others] = tikz.split("\\draw[fill=").slice(1);
  const fill = (shape: string) => /^\w+/.exec(shape)[0];
  const key = others.find((shape) => fill(shape) === fill(first) && shape.includes("wins"));
  return /\w+ \w+ wins/.exec(key)[0].replace("team", "Team");
}

export async function download(page: Page, name: string) {
  const saved = page.waitForEvent("download");
  await button(page, `Download ${name}`).click();
  return readFileSync(await (await saved).path(), "utf8");
}

export function position(page: Page) {
  return page.locator(".position .formula");
}

export async function solve(page: Page, query: string, device = "CPU") {
  await page.goto(`#/solve?${query}`);
  await page.getByRole("combobox", { name: "on", exact: true }).selectOption(device);
  await button(page, "Solve").click();
}

/** Has each worker run this code before its own. */
export async function inWorkers(page: Page, ...code: (() => void)[]) {
  await page.context().route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: code.map((one) => `(${one})();`).join("") + (await response.text()),
    });
  });
}
