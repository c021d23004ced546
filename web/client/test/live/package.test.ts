import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { sure } from "../rig.js";
import { eventually, Player } from "./player.js";

const LIBRARY = resolve(import.meta.dirname, "../..");

test("the script in the docs walks with the packed library, outside the checkout", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "plesio-game-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  // What npm has told this process of its workspace must not reach the commands.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd, env })).stdout;

  const page = readFileSync(join(LIBRARY, "../../docs/clients.md"), "utf8");
  const script = sure(/```js\n(.*?)\n```/s.exec(page)?.[1]);
  expect(script.split("\n").length).toBeLessThanOrEqual(20);
  writeFileSync(join(cwd, "walker.mjs"), script);
  writeFileSync(join(cwd, "package.json"), "{}");

  // The declared dependencies are linked from the workspace, so that no registry is needed.
  const { dependencies } = JSON.parse(readFileSync(join(LIBRARY, "package.json"), "utf8")) as { dependencies: object };
  const links = Object.keys(dependencies).map((name) => join(LIBRARY, "../node_modules", name));
  const tarball = (await run("npm", "pack", "--silent", LIBRARY)).trim();
  await run("npm", "install", "--offline", "--ignore-scripts", "--no-audit", `./${tarball}`, ...links);

  // An earlier visit decides where the script starts.
  const [earlier, watcher] = await Promise.all([
    Player.join("walker", { x: 200, y: 450 }),
    Player.join("watcher", { x: 205, y: 455 }),
  ]);
  await eventually(() => expect(watcher.client.replicas.has(earlier.me.id)).toBe(true));
  let seenAtX = 0;
  watcher.client.on("vanished", ({ id, position }) => {
    if (id === earlier.me.id) seenAtX = position.x;
  });

  const output = await run(process.execPath, "walker.mjs", inject("node").play_url, "walker");
  const walkedToX = Number(/Walked to \{ x: ([\d.]+), y: 450, z: 0 \}/.exec(output)?.[1]);
  expect(walkedToX, output).toBeGreaterThan(201);
  expect(output).toContain(`${watcher.me.id} is at { x: 205, y: 455, z: 0 }`);
  expect(output).not.toContain("Pulled back");
  await eventually(() => expect(seenAtX).toBeGreaterThan(201));
});
