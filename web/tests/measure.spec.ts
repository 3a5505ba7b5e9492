import { expect } from "@playwright/test";
import { button, download, test, type } from "./visitor";

test("the report is the program's profile, with its self-test", async ({ page }) => {
  // A software adapter can take minutes on a busy machine.
  test.slow();
  await page.goto("#/measure");
  await type(page, "Seconds", "3000");
  await type(page, "GPU memory", "1M");
  await button(page, "Test and measure it").click();
  await expect(page.getByText("positions a second")).toHaveCount(2, { timeout: 480_000 });

  const profile = JSON.parse(await download(page, "Save the report"));
  expect(profile).toMatchObject({
    system: "browser on wasm32",
    adapter: { backend: "webgpu" },
    error: null,
  });
  expect(profile.selftest.map((test) => test.passed)).toEqual(Array(13).fill(true));
  expect(profile.steps_confirmed).toBeGreaterThan(0);
  await expect(page.getByRole("list", { name: "of the report" }).getByRole("listitem")).toHaveCount(
    13,
  );

  await button(page, "Test it").click();
  await expect(page.getByRole("list", { name: "Tests", exact: true })).toContainText("Fibonacci");
  await button(page, "Stop").click();
  await expect(page.getByText("positions a second")).toHaveCount(2);
});

test("with too little time, it says what it left out and shows no rate", async ({ page }) => {
  await page.goto("#/measure");
  await type(page, "Seconds", "0.001");
  await type(page, "GPU memory", "8M");
  await button(page, "Test and measure it").click();
  await expect(page.getByText("No time to test")).toBeVisible();
  await expect(page.getByText("Too few positions for a rate").first()).toBeVisible();
});
