import { expect } from "@playwright/test";
import { csvParse } from "d3-dsv";
import { button, download, inWorkers, recorded, solve, source, test, type } from "./visitor";

for (const [n, device, method] of [
  [300, "WebGPU", /Dense engine on .*webgpu/],
  [400, "CPU", /Dense engine on CPU/],
] as const) {
  test(`n = ${n} on ${device} has the program's fingerprint`, async ({ page }) => {
    await solve(page, `n=${n}`, device);
    await expect(page.locator(".method")).toContainText(method);
    await expect(page.locator(".notice")).toHaveCount(0);
    await expect(
      page.getByRole("cell", { name: recorded("standard", n).fingerprint }),
    ).toBeVisible();
    await expect(page.getByRole("status")).toHaveText("This matches the project’s records.");
  });
}

for (const [query, device] of [
  ["n=2..60&variant=reversed", "CPU"],
  ["n=1..30&misere=yes", "CPU"],
  ["n=1..12&game=bergman", "CPU"],
  ["n=30&seats=4v2", "CPU"],
  ["n=1..9&seats=3", "CPU"],
  ["n=1..28&game=ordered&misere=yes", "CPU"],
  ["n=20&game=ordered", "WebGPU"],
  ["n=30&variant=accelerated", "WebGPU"],
]) {
  test(`${query} on ${device} matches the records`, async ({ page }) => {
    await solve(page, query, device);
    await expect(page.locator(".method")).toContainText(device === "CPU" ? "on CPU" : "webgpu");
    await expect(page.getByRole("status")).toHaveText(/^(Every row|This) matches/);
  });
}

test("a table is downloaded as the program writes it, and a wrong row would be told", async ({
  page,
}) => {
  await solve(page, "n=1..40&game=quilt");
  await expect(page.getByRole("timer")).toBeVisible();
  const lines = source("results/quilt.csv").split("\n").slice(0, 41);
  expect(await download(page, "CSV")).toBe(`${lines.join("\n")}\n`);

  await page.route("**/misere-*.js", async (route) => {
    const body = await (await route.fetch()).text();
    await route.fulfill({
      contentType: "text/javascript",
      body: body.replace("3768457f8", "3768457f9"),
    });
  });
  await solve(page, "n=1..3&misere=yes");
  await expect(page.getByRole("status")).toContainText("1 of these rows differ");
});

test("layers are a chart and a table, and the map is a picture", async ({ page }) => {
  await page.goto("#/solve");
  await page.getByLabel("Question").selectOption("Layers");
  await type(page, "n=", "20");
  await page.getByRole("combobox", { name: "on", exact: true }).selectOption("CPU");
  await button(page, "Solve").click();
  await expect(page.getByLabel("The winning and losing positions, by depth")).toBeVisible();
  const expected = csvParse(source("tests/data/layers.csv")).filter(
    (row) => [row.c, row.k, row.variant, row.n].join() === "1,1,standard,20",
  );
  expect(expected).toMatchObject(csvParse(await download(page, "CSV")).slice());
  expect(await download(page, "SVG")).toMatch(/^<svg[^>]*xmlns/);

  await page.getByLabel("Question").selectOption("Map");
  await type(page, "n=", "90");
  await button(page, "Solve").click();
  await expect(page.getByRole("img", { name: /Who wins, by/ })).not.toHaveJSProperty(
    "naturalWidth",
    0,
  );
  expect(await download(page, "SVG")).toContain("copies of 2");
});

test("layers that are too large to label are counted exactly", async ({ page }) => {
  await page.goto("#/solve?question=layers&by=pieces&n=5000");
  await button(page, "Solve").click();
  await expect(page.getByText("With “Counts only” ticked")).toBeVisible();

  await page.getByLabel("Counts only").check();
  await button(page, "Solve").click();
  await expect(page.getByLabel("The positions, by pieces")).toBeVisible();
  const rows = csvParse(await download(page, "CSV"));
  expect(rows.reduce((all, row) => all + BigInt(row.states), 0n)).toBe(15629640086512750146n);
  expect(new Set(rows.map((row) => row.losing))).toEqual(new Set([""]));
  await expect(page.getByText("layers 5000 --by pieces --counts-only")).toBeVisible();
});

test("a long job shows its time left, outlasts a look at another view, and can be stopped", async ({
  page,
}) => {
  await solve(page, "n=750");
  await expect(page.getByText(/%, .* left/)).toBeVisible();
  await page.getByRole("link", { name: "Play" }).click();
  await expect(button(page, "Hint")).toBeEnabled();
  await page.getByRole("link", { name: "Solve" }).click();
  await button(page, "Stop").click();
  await expect(page.getByRole("status")).toHaveText("Stopped.");

  await type(page, "n=", "9");
  await button(page, "Solve").click();
  await expect(page.getByRole("status")).toContainText("This matches");
});

test("a job that is too large is refused, with what fits and a command", async ({ page }) => {
  await page.goto("#/solve?n=5000&variant=reversed");
  await page.getByText("Another start, and memory").click();
  await type(page, "Memory", "20M");
  await page.getByRole("combobox", { name: "on", exact: true }).selectOption("CPU");
  await button(page, "Solve").click();
  const refusal = page.getByRole("alert");
  await expect(refusal.locator("pre")).toHaveText("zeckgame solve 5000 --variant reversed");

  const largest = Number(
    (await refusal.getByRole("img").getAttribute("aria-label")).slice("n=".length),
  );
  for (const [n, verdict] of [
    [largest, "fits in"],
    [largest + 1, "does not fit"],
  ]) {
    await type(page, "n=", String(n));
    await button(page, "Will it fit?").click();
    await expect(page.getByRole("status")).toContainText(String(verdict));
  }
});

test("the plan for n = 1000 fits what Chromium offers", async ({ page }) => {
  await page.goto("#/solve?n=1000");
  await page.getByRole("combobox", { name: "on", exact: true }).selectOption("WebGPU");
  await page.getByText("Another start, and memory").click();
  await type(page, "Memory", "1G");
  await type(page, "GPU memory", "3G");
  await button(page, "Will it fit?").click();
  await expect(page.getByRole("status")).toHaveText(
    /^It has 1.013.742.289.697 positions.* fits in GPU memory\.$/,
  );
  await expect(page.locator(".notice")).toHaveCount(0);
});

const MISHAPS: Record<string, [RegExp, () => void]> = {
  "is lost in the midst of a job": [
    /CPU has taken over, since the GPU failed: (the device was lost|its results could not be read)/,
    () => {
      // The page hears of the first row only after the kernels have passed their test.
      let device: GPUDevice;
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (wish) {
        return (device = await requestDevice.call(this, wish));
      };
      const post = self.postMessage;
      self.postMessage = (message) => {
        if (message.rows?.[0].n === 50) device?.destroy();
        post(message);
      };
    },
  ],
  "fails its self-test": [
    /CPU has taken over, since .* failed its self-test: .* disagrees with the CPU/,
    () => {
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ code }) {
        return createShaderModule.call(this, {
          code: code.replace("a.x + b.x;", "a.x + b.x + 1u;"),
        });
      };
    },
  ],
  "is not offered": [/offers no GPU/, () => void (GPU.prototype.requestAdapter = async () => null)],
  "cannot be waited for": [
    /cannot let WebAssembly wait/,
    () => {
      delete WebAssembly.Suspending;
      delete WebAssembly.promising;
    },
  ],
};

for (const [mishap, [words, stage]] of Object.entries(MISHAPS)) {
  test(`if the GPU ${mishap}, the CPU takes over and says so`, async ({ page }) => {
    await inWorkers(page, stage);
    await solve(page, "n=50..53", "WebGPU");
    await expect(page.getByRole("timer")).toBeVisible();
    await expect(page.locator(".notice")).toHaveText(words);
    await expect(page.locator("td.column-n")).toHaveText(["50", "51", "52", "53"]);
    await expect(page.getByText("Every row matches")).toBeVisible();
  });
}
