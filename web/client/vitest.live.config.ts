import { defineProject } from "vitest/config";

export default defineProject({
  test: {
    name: "live",
    include: ["test/live/*.test.ts"],
    globalSetup: "test/live/setup.ts",
    testTimeout: 120_000,
  },
});
