import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let a proxy serve the console under any path.
  base: "./",
  build: { outDir: "../dist/console", emptyOutDir: true },
});
