import type { Machine } from "./protocol";

/** In GiB, as far as the browser tells. */
const installed = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;

const share = (part: number, most: number) => `${Math.min(installed * part, most) * 1024}M`;

/** With 8 GiB installed, a GPU gets enough for n = 1000. */
export const USUAL: Machine = {
  device: "auto",
  memory: share(1 / 4, 2),
  gpuMemory: share(3 / 8, 3),
};

export const ON_CPU: Machine = { ...USUAL, device: "cpu" };
