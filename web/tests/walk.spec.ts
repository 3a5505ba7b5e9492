// Random visits. After each action the screen and the saved files must be what the program makes of the address.

import { expect, type Page } from "@playwright/test";
import { program, programRows } from "./program";
import { button, download, field, position, rootOf, tab, test, type } from "./visitor";

const STEPS = 45;

function randomFrom(seed: number) {
  return <T>(choices: T[]) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((seed / 2 ** 32) * choices.length)];
  };
}

async function addressOf(page: Page) {
  const [view, query = ""] = (await page.evaluate(() => location.hash))
    .slice("#/".length)
    .split("?");
  return { view, ...Object.fromEntries(new URLSearchParams(query.replaceAll("+", "%2B"))) };
}

function gameOf({ game, misere, seats }) {
  return { game, misere: misere !== undefined, seats };
}

function startOf(address) {
  return address.position ?? `1^${address.n ?? 9}`;
}

async function checkExplore(page: Page, address) {
  const sides = address.seats ?? "12";
  const turn = Number(address.turn ?? 0);
  const turned = sides.slice(turn) + sides.slice(0, turn);
  const seats = address.seats && turned;
  const [row] = programRows("position", { ...gameOf(address), seats, n: startOf(address) });
  const verdict = seats ? `Team ${row.winner} wins` : `Player ${turned[row.winner - 1]} wins`;

  await expect(position(page)).toHaveAccessibleName(row.position);
  await expect(page.getByRole("status")).toContainText(verdict);
  await expect(page.locator("a.node").first()).toHaveAccessibleName(`${row.position}: ${verdict}`);
  expect(rootOf(await download(page, "TikZ"))).toBe(verdict);
}

async function checkPlay(page: Page) {
  await expect(page.getByRole("status")).toHaveText(/Your move|No move/);
  const address = await addressOf(page);
  const rowsAt = (start: string) => programRows("position", { ...gameOf(address), n: start });
  let reached = rowsAt(startOf(address))[0].position;
  for (const move of address.moves?.split(",") ?? []) reached = rowsAt(reached)[move - 1].result;
  await expect(position(page)).toHaveAccessibleName(reached);
}

async function checkSolve(page: Page, address, solved) {
  const result = page.getByRole("region", { name: "Result" });
  await expect(result).toHaveCount(solved ? 1 : 0);
  if (!solved) return;

  const asked = (address) => ({ ...gameOf(address), n: address.n ?? "2..20", format: "csv" });
  const isCurrent = JSON.stringify(asked(address)) === JSON.stringify(asked(solved));
  await expect(result.getByText("An earlier result")).toHaveCount(isCurrent ? 0 : 1);
  await expect(result.getByRole("heading")).toContainText(`n = ${asked(solved).n}`);
  expect(await download(page, "CSV")).toBe(program("solve", asked(solved)).stdout);
}

for (const seed of [1, 2, 3, 4]) {
  test(`a random visit, from the seed ${seed}`, async ({ page }) => {
    const pick = randomFrom(seed * 7919);
    // The model of the history, of where each view was left, and of what was last solved.
    let past = [];
    let future = [];
    const left = {};
    let solved;

    const actions = {
      async tab(before) {
        const view = pick(["Play", "Explore", "Solve"]);
        await tab(page, view).click();
        const earlier = left[view.toLowerCase()];
        if (JSON.stringify(earlier && gameOf(earlier)) === JSON.stringify(gameOf(before))) {
          expect(await addressOf(page)).toEqual(earlier);
        }
      },
      game: () =>
        page
          .getByRole("combobox", { name: "Game" })
          .selectOption(pick(["fibonacci", "quilt", "tribonacci"])),
      misere: () => page.getByLabel("Misère").click(),
      teams: () => type(page, "or teams", pick(["AAB", "ABA", ""])),
      async n() {
        const n = pick(["5", "8", "11", "12"]);
        await type(page, "n=", n);
        expect((await addressOf(page)).n).toBe(n);
      },
      async act(before) {
        if (before.view === "solve") {
          await button(page, "Solve").click();
          await expect(page.locator(".result:not(.earlier) .method")).toBeVisible();
          solved = before;
          return;
        }
        const moves = await page.locator(".choices button, .moves a").all();
        if (moves.length > 0) await pick(moves).click();
      },
      async reload(before) {
        await page.reload();
        solved = undefined;
        expect(await addressOf(page)).toEqual(before);
      },
      back: (before) => travel(() => page.goBack(), past, future, before),
      forward: (before) => travel(() => page.goForward(), future, past, before),
    };
    const travel = async (go, from, to, before) => {
      if (from.length === 0) return;
      to.push(before);
      await go();
      expect(await addressOf(page)).toEqual(from.pop());
    };
    const entry = () => page.evaluate(() => navigation.currentEntry.key);

    await page.goto("#/play");
    let address = await addressOf(page);
    for (let step = 0; step < STEPS; step++) {
      const name =
        step === 0
          ? "n"
          : pick([...Object.keys(actions), "tab", "tab", "act", "act", "act", "back"]);
      const before = await entry();
      await test.step(`${name} at ${JSON.stringify(address)}`, async () => {
        await actions[name](address);
        if (!["back", "forward"].includes(name) && (await entry()) !== before) {
          [past, future] = [[...past, address], []];
        }

        address = await addressOf(page);
        await expect(page.getByRole("combobox", { name: "Game" })).toHaveValue(
          address.game ?? "fibonacci",
        );
        await expect(page.getByLabel("Misère")).toBeChecked({ checked: "misere" in address });
        await expect(field(page, "or teams")).toHaveValue(address.seats ?? "");
        if (address.n) await expect(field(page, "n=")).toHaveValue(address.n);

        const check = { play: checkPlay, explore: checkExplore, solve: checkSolve }[address.view];
        await check(page, address, solved);
        left[address.view] = address = await addressOf(page);
      });
    }
  });
}
