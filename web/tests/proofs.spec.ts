import { expect } from "@playwright/test";
import { button, test } from "./visitor";

test("a certificate is coloured a step at a time, up to its contradiction", async ({ page }) => {
  await page.goto("#/proofs");
  await expect(page.locator(".theorem")).toContainText("Player 2 wins in the Fibonacci game");
  const steps = Number(await page.getByRole("slider").getAttribute("max"));
  for (let step = 1; step <= steps; step++) {
    await expect(page.locator(".node.clash")).toHaveCount(0);
    await button(page, "Next").click();
    await expect(page.getByRole("status")).toContainText(`(${step})`);
    await expect(page.locator(".latest .badge").first()).toContainText(String(step));
  }
  await expect(page.locator(".node.clash").first()).toBeVisible();
  await expect(page.getByRole("status")).toContainText("This contradicts");
});

test("a second case withdraws the first", async ({ page }) => {
  await page.goto("#/proofs");
  await page.getByLabel("Proof", { exact: false }).first().selectOption("Quilt");
  await expect(page.locator(".theorem")).toContainText("quilt");
  const status = page.getByRole("status");
  for (let step = 1; (await page.locator(".node.clash").count()) === 0; step++) {
    await page.getByRole("slider").press("ArrowRight");
    await expect(status).toContainText(`(${step})`);
  }
  await button(page, "Next").click();
  await expect(status).toContainText("Case 2.");
  await expect(page.locator(".node.clash")).toHaveCount(0);
});

test("teams have proofs too, and an open question says so", async ({ page }) => {
  await page.goto("#/proofs?proof=seats-4v2:AAAABB&step=1");
  await expect(page.locator(".theorem")).toContainText("team A wins");
  await page.goto("#/proofs?seats=AABB");
  await expect(page.getByRole("status")).toContainText("found no proof");
});
