// What outlasts a reload beside the address: where each view was left, and the visitor's own rules.

/** Serves alone if the visitor has turned storage off. */
const kept = new Map<string, string>();

export function recall(name: string): string | undefined {
  try {
    return kept.get(name) ?? sessionStorage.getItem(`zeckgame ${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: string): void {
  kept.set(name, value);
  try {
    sessionStorage.setItem(`zeckgame ${name}`, value);
  } catch {
    // It then lasts as long as the page.
  }
}

/** The text in the editor, once the visitor has changed it. */
export const DRAFT = "draft";
/** The rules that were last played. */
export const OWN_RULES = "own rules";
