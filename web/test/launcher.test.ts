import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";

let root: string;

function write(file: string, text = ""): void {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), text, { mode: 0o755 });
}

function launch(...words: string[]) {
  const env = { PATH: `${root}/bin:${process.env.PATH ?? ""}`, JAVA_HOME: `${root}/jdk`, CI: "true" };
  return spawnSync(join(root, "plesio"), words, { env, encoding: "utf8" });
}

const page = () => join(root, "target/pages/dev/plesio/pages/play/index.html");

// A checkout whose Java is built, whose JVM prints its arguments, and whose one page is built by copying it.
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "plesio-checkout-"));
  for (const script of ["plesio", "dist/start-java.sh"]) {
    write(script, readFileSync(new URL(`../../${script}`, import.meta.url), "utf8"));
  }
  const build = "mkdir -p dist/play && cp play/index.html dist/play";
  write("web/package.json", JSON.stringify({ scripts: { build } }));
  write("web/play/index.html", "first");
  write("jdk/bin/java", '#!/bin/sh\necho "$@"');
  write("jdk/bin/javac", "#!/bin/sh\necho javac 17");
  for (const file of [
    "pom.xml",
    "protocol/pom.xml",
    "protocol/src/main/protobuf/wire.proto",
    "examples/arena/pom.xml",
    "examples/arena/src/main/protobuf/arena.proto",
    "zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx",
    "web/package-lock.json",
    "web/node_modules/.package-lock.json",
    "cli/target/launcher/lib/cli.jar",
    "target/launcher.built",
  ]) {
    write(file);
  }
  return () => rmSync(root, { recursive: true });
});

test("the pages are on a server's class path, and are built again only when a source has changed", () => {
  expect(launch("server").stdout).toContain(`/lib/*:${root}/target/pages `);
  expect(readFileSync(page(), "utf8")).toBe("first");
  expect(launch("server").stderr).toBe("");

  write("web/play/index.html", "second");
  expect(launch("bots").stderr).toBe("");
  expect(launch("demo").stderr).toBe("plesio: building the pages\n");
  expect(readFileSync(page(), "utf8")).toBe("second");
});

test("a server runs without the pages if their build fails", () => {
  rmSync(join(root, "web/play/index.html"));
  const { status, stdout, stderr } = launch("server");
  expect([status, existsSync(page())]).toEqual([0, false]);
  expect(stdout).toContain("Main server");
  expect(stderr).toMatch(/play\/index.html.*the pages are left out: their build failed/s);
});

test("without a Node that is new enough, a server runs without the pages, and the checks fail in CI", () => {
  write("bin/mvn");
  write("bin/node", "#!/bin/sh\necho v18.19.0");
  const { stdout, stderr } = launch("server");
  expect(stdout).toContain("Main server");
  expect(stderr).toBe("plesio: the pages are left out: they need Node.js 20.19 or later, with npm\n");
  expect(launch("test")).toMatchObject({ status: 2, stderr: "plesio: needs Node.js 20.19 or later, with npm\n" });
});
