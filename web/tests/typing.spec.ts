import { expect } from "@playwright/test";
import { button, field, position, test, type } from "./visitor";

test("every field keeps what is typed, with its caret, and makes one step for Back at most", async ({
  page,
}) => {
  for (const [view, label, text] of [
    ["solve", "n=", "257"],
    ["solve?position=1^2", "From", "1 1 2"],
    ["play", "n=", "11"],
    ["explore?n=14", "n=", "12"],
    ["explore", "or a position", "1 1 2"],
    ["explore", "or teams", "AABBCC"],
    ["explore?game=2,1", "c, k", "3,2"],
    ["explore?game=black-hole:4", "at term", "5"],
    ["measure", "Seconds", "25"],
  ]) {
    await page.goto(`#/${view}`);
    const own = field(page, label);
    const steps = () => page.evaluate(() => navigation.currentEntry.index);
    const before = await steps();
    await own.press("End");
    for (let left = (await own.inputValue()).length; left > 0; left--) await own.press("Backspace");
    await expect(own).toHaveValue("");

    // The first key comes last, at the front.
    await page.keyboard.type(text.slice(1));
    await page.keyboard.press("Home");
    await page.keyboard.type(text[0]);
    await expect(own).toHaveValue(text);
    expect(await own.evaluate((input: HTMLInputElement) => input.selectionStart)).toBe(1);
    expect(await steps()).toBe(before);

    await page.keyboard.press("Tab");
    expect(await steps()).toBeLessThanOrEqual(before + 1);
    expect(decodeURIComponent(await page.evaluate(() => location.hash))).toContain(text);
    await page.reload();
    await expect(own).toHaveValue(text);
  }
});

test("Enter solves what was just typed", async ({ page }) => {
  await page.goto("#/solve");
  await type(page, "n=", "257", "Enter");
  await expect(page.locator("td.column-n")).toHaveText(["257"]);

  await page.goto("#/solve");
  await page.getByText("Another start").click();
  await type(page, "From", "1^n+2^3", "Enter");
  await expect(page.locator("td.column-total")).toHaveCount(19);
});

test("a pair without its comma keeps its field, and a single n is not told of ranges", async ({
  page,
}) => {
  await page.goto("#/play?game=2,1");
  await type(page, "c, k", "2");
  await expect(page.getByRole("alert")).toBeVisible();
  await type(page, "c, k", "2,2");
  await expect(position(page)).toHaveAccessibleName("1^9");

  await type(page, "n=", "x");
  await expect(page.getByRole("alert")).toContainText("not a whole number");
  await expect(page.getByRole("alert")).not.toContainText("range");
  await expect(button(page, "Hint")).toBeDisabled();
});

test("a link of the first release has its players", async ({ page }) => {
  await page.goto("#/explore?seats=3");
  await expect(field(page, "Players")).toHaveValue("3");
  await expect(page.getByRole("status")).toContainText("No side can force a win");
});
