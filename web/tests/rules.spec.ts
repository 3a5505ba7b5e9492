import { expect } from "@playwright/test";
import { button, download, position, recorded, source, tab, test, type } from "./visitor";

test("a fault is marked at its line, and the mended game works in every view", async ({ page }) => {
  const rules = source("games/quilt.toml");
  const line = rules.split("\n").findIndex((line) => line.includes("->")) + 1;
  await page.goto("#/rules");
  const editor = page.getByRole("textbox", { name: "Rules file" });
  await editor.fill(rules.replace("->", "-> a(9) +"));
  await expect(page.getByRole("alert")).toContainText(`Line ${line}:`);
  await expect(
    page
      .locator(".cm-line")
      .nth(line - 1)
      .locator(".cm-lintRange-error")
      .first(),
  ).toBeVisible();
  await expect(page.getByRole("link", { name: "Play it" })).toHaveCount(0);

  await editor.fill(rules);
  await expect(page.getByRole("link", { name: "Play it" })).toBeVisible();
  expect(await download(page, "Rules file")).toBe(rules);
  await page.getByRole("link", { name: "Play it" }).click();
  await expect(page.getByRole("img", { name: "2+2→4" })).toBeVisible();

  await page.getByRole("link", { name: "Explore", exact: true }).click();
  await type(page, "or a position", "4+7");
  await expect(position(page)).toHaveAccessibleName("4+7");

  await page.getByRole("link", { name: "Solve", exact: true }).click();
  await button(page, "Solve").click();
  await expect(page.getByRole("cell", { name: recorded("quilt", 20).fingerprint })).toBeVisible();

  await page.getByRole("link", { name: "Proofs" }).click();
  await expect(page.locator(".theorem")).toContainText("Player 2 wins in the Fibonacci quilt game");
});

test("a draft outlasts a reload", async ({ page }) => {
  await page.goto("#/rules");
  await page.getByRole("textbox", { name: "Rules file" }).fill("terms = [1, 2");
  await expect(page.getByRole("alert")).toContainText("unclosed array");
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Rules file" })).toHaveText("terms = [1, 2");
  await page.getByRole("textbox", { name: "Rules file" }).press("ControlOrMeta+z");
  await expect(page.getByRole("textbox", { name: "Rules file" })).toHaveText("terms = [1, 2");
});

test("an edit is what the other views use, and nothing overwrites it", async ({ page }) => {
  const editor = page.getByRole("textbox", { name: "Rules file" });
  const game = page.getByRole("combobox", { name: "Game" });
  await page.goto("#/rules");
  await editor.fill(`${source("games/pell.toml").replace(/^name.*/m, "")}name = "A"`);
  await page.getByRole("link", { name: "Solve it" }).click();
  await tab(page, "Rules").click();
  for (const key of ["ControlOrMeta+End", "ArrowLeft", "Backspace", "B"]) await editor.press(key);

  await game.selectOption("Quilt");
  await expect(game).toContainText("Your rules: B");
  await page.goBack();
  await expect(editor).toContainText('name = "B"');
  await tab(page, "Solve").click();
  await button(page, "Solve").click();
  await expect(page.getByRole("heading", { name: "B game" })).toBeVisible();

  // This step of the history has A.
  await page.goBack();
  await page.goBack();
  await tab(page, "Rules").click();
  await page.reload();
  await expect(editor).toContainText('name = "B"');
  await expect(game).toContainText("Your rules: A");
  await button(page, "Use the draft").click();
  await expect(game).toContainText("Your rules: B");
});
