import { expect } from "@playwright/test";
import { csvParse } from "d3-dsv";
import { button, download, inWorkers, recorded, solve, source, tab, test, type } from "./visitor";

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
  ["n=1..9&players=3", "CPU"],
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

  await page.route("**/misere-*.csv", async (route) => {
    const body = await (await route.fetch()).text();
    await route.fulfill({
      contentType: "text/csv",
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
  expect(await download(page, "SVG")).toMatch(
    /^<svg[^>]*xmlns.*Fibonacci game, standard, n = 20.*the player to move loses/s,
  );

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

  // None of these costs the job.
  await button(page, "Will it fit?").click();
  await expect(page.getByRole("figure", { name: "Estimate" })).toContainText("fits in");
  for (const n of ["75o", "7500"]) {
    await type(page, "n=", n, "Enter");
    await expect(page.getByRole("alert")).toBeVisible();
  }
  await expect(page.getByRole("heading", { name: "An earlier job" })).toContainText("n = 750");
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

test("a result says what it is of, once something else is asked", async ({ page }) => {
  await solve(page, "n=89");
  const heading = page.getByRole("region", { name: "Result" }).getByRole("heading");
  await expect(heading).toHaveText("Fibonacci game, standard, n = 89");
  await page.getByLabel("Misère").check();
  await expect(heading).toHaveText("An earlier result: Fibonacci game, standard, n = 89");
  await page.goBack();
  await expect(heading).toHaveText("Fibonacci game, standard, n = 89");

  await tab(page, "Rules").click();
  await page.getByRole("link", { name: "Solve it" }).click();
  await expect(heading).toContainText("An earlier result");
  await button(page, "Solve").click();
  await expect(heading).toHaveText("Pell game, standard, n = 89");
});

test("a browser that tells no memory gets under half a GiB", async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.deviceMemory);
  await page.goto("#/solve");
  await page.getByText("Another start").click();
  const budgets = await page.getByRole("textbox", { name: /memory/i }).all();
  const sizes = await Promise.all(budgets.map((budget) => budget.inputValue()));
  expect(sizes).toEqual(["160M", "240M"]);
});

test("a browser that is too old is told so", async ({ page }) => {
  await inWorkers(page, () => {
    WebAssembly.instantiateStreaming = () => Promise.reject(new WebAssembly.CompileError());
  });
  await page.goto("#/play");
  await expect(page.getByRole("alert")).toContainText("too old");
});

test("a job gives all its video memory back, and a solver its device", async ({ page }) => {
  await inWorkers(page, () => {
    const held = new Set();
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (wish) {
      const buffer = createBuffer.call(this, wish);
      held.add(buffer).add(this);
      return buffer;
    };
    for (const kind of [GPUBuffer, GPUDevice]) {
      const { destroy } = kind.prototype;
      kind.prototype.destroy = function () {
        held.delete(this);
        destroy.call(this);
      };
    }
    self.held = () => [...held].map((one) => one.constructor.name);
  });
  const held = async () => {
    await expect(page.locator(".result:not(.earlier) .method")).toBeVisible();
    return (await Promise.all(page.workers().map((own) => own.evaluate("held()")))).flat();
  };
  await solve(page, "n=40", "WebGPU");
  expect(await held()).toEqual(["GPUDevice"]);
  await solve(page, "n=41", "CPU");
  expect(await held()).toEqual([]);
});

/** `auto` takes no software adapter. */
function asARealCard() {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}

const MISHAPS: Record<string, [RegExp, () => void]> = {
  "is lost": [
    /GPU failed: (the device was lost|its results could not be read)/,
    () => {
      let device: GPUDevice;
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (wish) {
        return (device = await requestDevice.call(this, wish));
      };
      // The page hears of the engine only after the kernels have passed their test.
      const post = self.postMessage;
      self.postMessage = (message) => {
        if (message.note?.includes("engine on")) device?.destroy();
        post(message);
      };
    },
  ],
  "fails its self-test": [
    /failed its self-test: .* disagrees with the CPU/,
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
  test(`if the GPU ${mishap}, the CPU takes over only from one that was not asked for`, async ({
    page,
  }) => {
    await inWorkers(page, asARealCard, stage);
    await solve(page, "n=50..53", "WebGPU");
    await expect(page.getByRole("alert")).toHaveText(words);
    await expect(page.locator("td")).toHaveCount(0);

    await solve(page, "n=320..321", "Whichever is quicker");
    await expect(page.locator(".method")).toContainText("Dense engine on CPU");
    if (mishap !== "is not offered") await expect(page.locator(".result")).toContainText(words);
    await expect(page.locator("td.column-n")).toHaveText(["320", "321"]);
    await expect(page.getByText("Every row matches")).toBeVisible();
  });
}
