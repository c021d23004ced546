import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // The live tests mostly wait, so the others run meanwhile.
    maxWorkers: 2,
    projects: ["*/vitest*.config.ts", { test: { name: "launcher", include: ["test/*.test.ts"], testTimeout: 60_000 } }],
  },
});
