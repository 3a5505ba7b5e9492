// Times the page against the program, on one thread of the CPU and side by side. The target is a quarter of its speed.
//
//   scripts/web.sh build && node web/bench.js target/release/zeckgame [N] [VARIANT]

import { chromium } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";

const ROUNDS = 3;
const [program, n = "600", variant = "standard"] = process.argv.slice(2);

function timeProgram() {
  const began = performance.now();
  const flags = ["--variant", variant, "--device", "cpu", "--threads", "1", "--format", "json"];
  const [{ fingerprint }] = JSON.parse(
    execFileSync(program, ["solve", n, ...flags], { stdio: "pipe" }),
  );
  return { seconds: (performance.now() - began) / 1000, fingerprint };
}

async function timePage(fingerprint) {
  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls.local[0]}#/solve?n=${n}&variant=${variant}`);
  await page.getByRole("combobox", { name: "on", exact: true }).selectOption("CPU");
  await page.getByRole("button", { name: "Solve" }).click();
  const seconds = Number.parseFloat(await page.getByRole("timer").textContent({ timeout: 0 }));
  await page.getByRole("cell", { name: fingerprint }).waitFor();
  await page.close();
  return seconds;
}

const server = await preview({ root: import.meta.dirname });
const browser = await chromium.launch(launchOptions());

for (let round = 0; round < ROUNDS; round++) {
  const { seconds, fingerprint } = timeProgram();
  const own = await timePage(fingerprint);
  console.log(
    `program ${seconds.toFixed(2)} s, page ${own} s: ${(seconds / own).toFixed(2)} of its speed`,
  );
}
await browser.close();
await server.close();
