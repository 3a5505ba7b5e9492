import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** How to start the browser that CHROMIUM names, or else one on the path, with WebGPU in software. */
export function launchOptions() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  // The headless shell takes a third less time for the tests.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or name it with CHROMIUM.");

  const args = [
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--use-webgpu-adapter=swiftshader",
  ];
  return { executablePath, args };
}
