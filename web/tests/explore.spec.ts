import { expect } from "@playwright/test";
import { programRows } from "./program";
import { button, download, position, rootOf, tab, test, type } from "./visitor";

test("a small n has its tree, whose nodes lead on, and Back returns", async ({ page }) => {
  await page.goto("#/explore?n=5");
  const tree = page.getByRole("group", { name: "The tree" });
  await expect(tree.getByRole("link").first()).toHaveAccessibleName("1^5: Player 2 wins");
  await expect(tree.locator("line").first()).toBeAttached();
  expect(await download(page, "SVG")).toContain("<svg");
  expect(await download(page, "TikZ")).toContain("tikzpicture");

  await tree.getByRole("link", { name: "1^3+2:" }).click();
  await expect(page).toHaveURL(/position=1\^3\+2&turn=1$/);
  await expect(page.getByRole("status")).toHaveText("Player 2 is to move. Player 2 wins.");
  await page.goBack();
  await expect(position(page)).toHaveAccessibleName("1^5");
});

test("a large n is a walk with its winning moves marked, and its address can be shared", async ({
  page,
  context,
}) => {
  await page.goto("#/explore?n=300");
  await page.getByRole("link", { name: "1+1=2 loses" }).click();
  await page
    .getByRole("link", { name: /wins, and leads/ })
    .first()
    .click();
  await expect(page.getByRole("status")).toHaveText("Player 1 is to move. Player 2 wins.");
  await expect(page.getByRole("link", { name: /wins, and leads/ })).toHaveCount(0);

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(position(other)).toHaveAccessibleName(
    await position(page).getAttribute("aria-label"),
  );
});

test("a position is read in any notation, and a fault is pointed at", async ({ page }) => {
  await page.goto("#/explore");
  for (const [typed, read] of [
    ["3F1+2F2+F4", "1^3+2^2+5"],
    [String.raw`\left\{1^2 \wedge 8\right\}`, "1^2+8"],
    ["counts(1,1,1)", "1+2+3"],
  ]) {
    await type(page, "or a position", typed);
    await expect(position(page)).toHaveAccessibleName(read);
  }
  await type(page, "or a position", "1^3+4");
  await expect(page.getByRole("alert")).toContainText("4 is not a term");
});

test("teams keep their names as the turn goes round", async ({ page }) => {
  await page.goto("#/explore?n=13&seats=AAB");
  for (const mover of ["A", "A", "B"]) {
    await expect(page.getByRole("status")).toHaveText(`Team ${mover} is to move. Team A wins.`);
    const before = await position(page).getAttribute("aria-label");
    await page
      .getByRole("link", { name: mover === "A" ? /wins, and leads/ : /loses, and leads/ })
      .first()
      .click();
    await expect(position(page)).not.toHaveAccessibleName(before);
  }
});

test("text from an address stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const rules = `name = "${markup}"\nterms = [1, 2]\nnext = [1, 1]\nmoves = ["a(1)^2 -> a(2)"]`;
  await page.goto(`#/explore?position=${encodeURIComponent(markup)}`);
  await expect(page.getByRole("alert")).toContainText(markup);
  await page.goto(`#/rules?rules=${encodeURIComponent(rules)}`);
  await expect(page.getByRole("heading", { name: markup })).toBeVisible();
  await page.getByRole("link", { name: "Explore it" }).click();
  expect(await download(page, "SVG")).not.toContain("<img");
  await expect(page.locator("img")).toHaveCount(0);
});

test("a saved tree names the winner that the screen does", async ({ page }) => {
  for (const [query, verdict] of [
    ["position=1^4+2+5&turn=1", "Player 1 wins"],
    ["n=13&seats=AAB&turn=2", "Team A wins"],
  ]) {
    await page.goto(`#/explore?${query}`);
    await expect(page.getByRole("status")).toContainText(verdict);
    expect(rootOf(await download(page, "TikZ"))).toBe(verdict);
  }
});

test("a walk keeps the focus, and outlasts another view", async ({ page }) => {
  await page.goto("#/explore?n=40");
  await page.getByRole("link", { name: "1+1=2" }).press("Enter");
  await expect(position(page)).toHaveAccessibleName("1^38+2");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "1+1=2" })).toBeFocused();

  await tab(page, "Rules").click();
  await tab(page, "Explore").click();
  await expect(position(page)).toHaveAccessibleName("1^38+2");
});

test("a job that was stopped starts again, and no refusal advises what the view lacks", async ({
  page,
}) => {
  await page.goto("#/explore?n=480");
  await button(page, "Stop").click();
  await button(page, "Start again").click();
  await expect(position(page)).toHaveAccessibleName("1^480");

  await page.goto("#/explore?position=1^99999999999+2");
  await expect(page.getByRole("alert")).toContainText("too large");
  await expect(page.getByRole("alert")).not.toContainText(/raise|scratch/i);
});

test("a position whose labels do not fit is answered by a sweep", async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.deviceMemory);
  await page.goto("#/explore?position=1^500+2+5");
  const moves = programRows("position", { n: "1^500+2+5" });
  await expect(page.locator(".moves .outcome")).toHaveText(
    moves.map(({ outcome }) => new RegExp(outcome)),
  );
});
