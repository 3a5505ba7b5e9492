import { expect, type Page } from "@playwright/test";
import { button, position, tab, test, type } from "./visitor";

const piece = (page: Page, term: string) =>
  page.getByRole("toolbar", { name: "Pieces" }).getByRole("button", { name: term, exact: true });

async function followHints(page: Page) {
  const status = page.getByRole("status");
  for (;;) {
    await expect(status).toHaveText(/Your move|No move/);
    if ((await status.textContent()).includes("No move")) return;
    const before = await position(page).getAttribute("aria-label");
    await button(page, "Hint").click();
    await button(page, /★/).first().click();
    await expect(position(page)).not.toHaveAccessibleName(before);
  }
}

test("the first view is a game, with pieces to pick, hints and undo", async ({ page }) => {
  await page.goto("");
  await expect(page.getByRole("img", { name: "1+1→2" }).first()).toBeVisible();
  await button(page, "Hint").click();
  await expect(page.getByRole("status")).toContainText("You can win");

  await page.getByLabel("You move").selectOption("first");
  await expect(position(page)).toHaveAccessibleName("1^9");
  await button(page, "Hint").click();
  await expect(page.getByRole("status")).toContainText("Every move loses");

  await piece(page, "1").nth(3).click();
  await expect(piece(page, "1").nth(3)).toHaveAttribute("aria-pressed", "true");
  await piece(page, "1").nth(6).click();
  await expect(position(page)).toHaveAccessibleName("1^7+2");
  await expect(page.locator(".played li")).toHaveCount(2);
  await button(page, "Undo").click();
  await expect(position(page)).toHaveAccessibleName("1^9");

  await page.getByLabel("You move").selectOption("second");
  await followHints(page);
  await expect(page.getByRole("status")).toContainText("You win!");
  await expect(position(page)).toHaveAccessibleName("1+8");
});

test("the solver wins when it can, against the keyboard alone", async ({ page }) => {
  await page.goto("#/play?n=4&seat=1");
  await expect(piece(page, "1").first()).toBeEnabled();
  await expect(page.locator(".piece[tabindex='0']")).toHaveCount(1);
  while (
    !(await piece(page, "1")
      .first()
      .evaluate((own) => own === document.activeElement))
  ) {
    await page.keyboard.press("Tab");
  }
  for (const key of ["Space", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("status")).toContainText("The solver wins");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(button(page, "New game")).toBeFocused();
});

for (const game of [
  "game=ordered&n=5",
  "variant=accelerated&n=7",
  "game=bergman&n=5",
  "misere=yes&n=5",
  "seats=AAB&n=6",
  "game=black-hole:3&n=3&seat=2",
  "game=black-hole:3&n=3&seat=2&seats=ABB",
]) {
  test(`hints win ${game}`, async ({ page }) => {
    await page.goto(`#/play?${game}`);
    await followHints(page);
    await expect(page.getByRole("status")).toContainText("You win!");
  });
}

test("in a list only neighbours can be picked, and a wrong n is explained", async ({ page }) => {
  await page.goto("#/play?game=ordered&position=(3,1,1,5)&seat=1");
  await piece(page, "3").click();
  await expect(piece(page, "1").last()).toBeDisabled();
  await piece(page, "1").first().click();
  await expect(position(page)).toHaveAccessibleName("(1,3,1,5)");

  await type(page, "n=", "60");
  await expect(page.getByRole("alert")).toContainText("The largest that fits is");
  await expect(page.getByRole("alert")).toContainText("zeckgame play 60 --game ordered");
  await type(page, "n=", "nine");
  await expect(page.getByRole("alert")).toContainText("nine");
});

test("a game outlasts a reload, a look at Explore, and its own tab", async ({ page }) => {
  await page.goto("#/play?n=20&seat=1");
  await page.locator(".choices button").first().click();
  await expect(page.locator(".played li").first()).toContainText("Solver");
  const reached = await position(page).getAttribute("aria-label");

  const isKept = async () => {
    await expect(page.locator(".played li")).toHaveCount(2);
    await expect(position(page)).toHaveAccessibleName(reached);
  };
  await page.reload();
  await isKept();
  await page.getByRole("link", { name: "Explore this position" }).click();
  await page.goBack();
  await isKept();
  await page.goForward();
  await tab(page, "Play").click();
  await isKept();
});

test("a hint shows its move whichever piece is picked", async ({ page }) => {
  await page.goto("#/play?position=1^2+2+5+8");
  await piece(page, "8").click();
  await button(page, "Hint").click();
  await expect(button(page, /★/)).toHaveCount(1);
});
