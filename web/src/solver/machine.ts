import type { MachineWords } from "./protocol";

/** In GiB. Many phones do not tell, and may close a tab at half a GiB. */
const installed = (navigator as { deviceMemory?: number }).deviceMemory ?? 0.625;

const share = (part: number, most: number) => `${Math.min(installed * part, most) * 1024}M`;

/** With 8 GiB installed, a GPU gets enough for n = 1000. */
export const USUAL = { device: "auto", memory: share(1 / 4, 2), gpu_memory: share(3 / 8, 3) };

export function machineOf(settings: Partial<typeof USUAL>): MachineWords {
  const { device = USUAL.device, memory = USUAL.memory, gpu_memory = USUAL.gpu_memory } = settings;
  return device === "cpu" ? { device, memory } : { device, memory, gpu_memory };
}

export const ON_CPU = machineOf({ device: "cpu" });
