import { defineConfig } from "vite";

export default defineConfig({
  // Every address is relative, so the folder works under any path.
  base: "./",
  worker: { format: "es" },
  build: {
    // The page's policy lets it fetch files, and no data: addresses.
    assetsInlineLimit: 0,
    // The largest files are certificates, which are fetched only when they are chosen.
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.txt" },
  },
});
