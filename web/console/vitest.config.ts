import { defineProject } from "vitest/config";

export default defineProject({
  // The launcher may build before the node starts.
  test: { name: "console", include: ["test/*.test.ts"], testTimeout: 120_000, hookTimeout: 600_000 },
});
