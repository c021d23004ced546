import { defineProject } from "vitest/config";

export default defineProject({
  test: { name: "client", include: ["test/*.test.ts"], testTimeout: 60_000, unstubGlobals: true },
});
