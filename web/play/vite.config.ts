import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let a proxy serve the page under any path.
  base: "./",
  build: {
    outDir: "../dist/play",
    emptyOutDir: true,
    // The content security policy takes no font from a data: address.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
  },
  // For `npx vite`, beside a node on the usual port.
  server: {
    proxy: { "/nodes": "http://127.0.0.1:7777", "/play": { target: "ws://127.0.0.1:7777", ws: true } },
  },
});
