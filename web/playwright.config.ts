import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium";

// The built folder is served from a path of its own, as a static host may have it.
const PORT = 4179;
const PATH = "/some/where/";

export default defineConfig({
  testDir: "tests",
  // The patience is only against a hang.
  timeout: 300_000,
  expect: { timeout: 240_000 },
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: { baseURL: `http://localhost:${PORT}${PATH}`, launchOptions: launchOptions() },
  webServer: { command: `vite preview --port ${PORT} --strictPort --base ${PATH}`, port: PORT },
});
