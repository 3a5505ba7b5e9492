import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { gzipSync } from "node:zlib";
import { button, test } from "./visitor";

test("the first view loads under 1.5 MB, compressed", async ({ page, context }) => {
  const bodies = new Map();
  context.on("response", (response) =>
    bodies.set(response.url(), context.request.get(response.url())),
  );
  await page.goto("");
  await expect(button(page, "Hint")).toBeEnabled();
  await page.evaluate(() => document.fonts.ready);

  let bytes = 0;
  for (const response of bodies.values()) bytes += gzipSync(await (await response).body()).length;
  console.log(`The first view takes ${bytes} bytes.`);
  expect([...bodies.keys()].some((url) => url.endsWith(".wasm"))).toBe(true);
  expect(bytes).toBeLessThan(1_500_000);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`every view suits a phone and any reader, in the ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 360, height: 740 });
    for (const [view, last] of [
      ["play", ".choices button"],
      ["explore", ".node"],
      ["solve", "table"],
      ["rules", ".examples"],
      ["proofs?step=5", ".badge"],
      ["measure", ".card"],
    ]) {
      await page.goto(`#/${view}`);
      if (view === "solve") await button(page, "Solve").click();
      await expect(page.locator(`${last}:visible`).first()).toBeVisible();

      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
      const { violations } = await new AxeBuilder({ page })
        .withTags(["wcag2a", "wcag2aa"])
        .analyze();
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        view,
      ).toEqual([]);
    }
  });
}
