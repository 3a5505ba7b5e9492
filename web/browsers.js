// Solves and plays in Firefox and in WebKit, through their WebDrivers: geckodriver and WebKitWebDriver, on the path.
// WebKit needs a display, and Firefox a Vulkan driver. It also times Firefox's GPU, against the program in ZECKGAME.
//
//   scripts/web.sh build && xvfb-run node web/browsers.js

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { after, test } from "node:test";
import { Builder, By, Key, until } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { preview } from "vite";

/** In milliseconds, and only against a hang. */
const PATIENCE = 240_000;
const FIREFOX = {
  browserName: "firefox",
  "moz:firefoxOptions": {
    binary: process.env.FIREFOX,
    args: ["-headless"],
    prefs: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
  },
};

const server = await preview({ root: import.meta.dirname });
after(() => server.close());

async function visitor(context, program, capabilities) {
  const port = await findFreePort();
  const child = spawn(program, [`--port=${port}`], { stdio: "ignore" });
  const url = `http://127.0.0.1:${port}`;
  let driver;
  context.after(() => driver?.quit());
  context.after(() => child.kill());
  await waitForServer(url, PATIENCE);
  driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
  context.diagnostic(`version ${(await driver.getCapabilities()).getBrowserVersion()}`);

  const find = (path) => driver.wait(until.elementLocated(By.xpath(path)), PATIENCE);
  return { driver, find, visit: (hash) => driver.get(server.resolvedUrls.local[0] + hash) };
}

async function play({ visit, find }) {
  await visit("#/play?n=4");
  await find("//p[contains(., 'Your move')]");
  await (await find("//button[.='Hint']")).click();
  await (await find("//button[contains(., '★')]")).click();
  await find("//p[contains(., 'You win!')]");
}

/** Returns the page's seconds, and those of the program. */
async function solve({ driver, visit, find }, n, device) {
  const began = performance.now();
  const words = ["solve", n, "--device", device, "--format", "json"];
  const [row] = JSON.parse(execFileSync(process.env.ZECKGAME, words, { stdio: "pipe" }));
  const native = (performance.now() - began) / 1000;

  await visit(`#/solve?n=1&device=${device}`);
  await driver.navigate().refresh();
  await (await find("//form//input")).sendKeys(Key.END, Key.BACK_SPACE, n, Key.ENTER);
  const end = await find("//*[@role='timer' or @role='alert']");
  assert.match(await end.getText(), /^[\d.]+ s/);
  assert.equal(await (await find("//td[@class='column-fingerprint']")).getText(), row.fingerprint);
  return [Number.parseFloat(await end.getText()), native];
}

test("Firefox plays, and solves on both devices", async (context) => {
  const firefox = await visitor(context, "geckodriver", FIREFOX);
  await play(firefox);
  await solve(firefox, "200", "cpu");
  const [own, native] = await solve(firefox, "400", "gpu");
  context.diagnostic(`n = 400 on the GPU took ${own} s, and ${native.toFixed(2)} s natively`);
});

test("WebKit plays and solves", async (context) => {
  const webkit = await visitor(context, "WebKitWebDriver", { browserName: "MiniBrowser" });
  await play(webkit);
  await solve(webkit, "200", "cpu");
});
