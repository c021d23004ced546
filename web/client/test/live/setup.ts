import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { startNode, type NodeAddresses } from "./node.js";

declare module "vitest" {
  interface ProvidedContext {
    node: NodeAddresses & { data: string };
  }
}

/** One node serves all live tests. Its launcher may build, so it starts before any test does. */
export default async function setup(project: TestProject) {
  const data = mkdtempSync(join(tmpdir(), "plesio-web-"));
  const node = await startNode(data);
  project.provide("node", { ...node.addresses, data });
  return () => node.end();
}
