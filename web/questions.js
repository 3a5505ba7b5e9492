// The page's side of benches/questions.py. For each address on standard input it prints the seconds until a new page has
// the answer, or an empty line if that is refused.

import { chromium } from "@playwright/test";
import { createInterface } from "node:readline";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";

const server = await preview({ root: import.meta.dirname, logLevel: "silent" });
const browser = await chromium.launch(launchOptions());

for await (const address of createInterface(process.stdin)) {
  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls.local[0]}#/solve`);
  const solve = page.getByRole("button", { name: "Solve" });
  await solve.waitFor();

  const began = performance.now();
  await page.evaluate(`location.hash = ${JSON.stringify(address)}`);
  if (address.startsWith("#/solve")) await solve.dispatchEvent("click");
  // Playwright's own waiting looks too seldom.
  const isShown = (selector) => globalThis.document.querySelector(selector) !== null;
  await page.waitForFunction(isShown, "[role=timer], .moves, [role=alert]", { timeout: 0 });
  const seconds = (performance.now() - began) / 1000;

  console.log((await page.getByRole("alert").count()) > 0 ? "" : String(seconds));
  await page.close();
}
await browser.close();
await server.close();
