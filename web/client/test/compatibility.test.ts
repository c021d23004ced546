import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { breaks, signatures } from "./signatures.js";

const BASELINE = new URL("../../../compatibility/typescript-api.txt", import.meta.url);
const SUPPLIED = ["Link", "LinkEvents", "Login", "Orientation", "Point", "SendOptions", "Vec3"];

const now = signatures(fileURLToPath(new URL("../dist/index.d.ts", import.meta.url)), SUPPLIED);

test("a program written against the recorded declarations still compiles", () => {
  if (process.env.PLESIO_RECORD) writeFileSync(BASELINE, now.join("\n") + "\n");

  expect(breaks(readFileSync(BASELINE, "utf8").trimEnd().split("\n"), now)).toEqual([]);
});

test("only removals and new duties of programs are breaks", () => {
  const without = (start: string) => now.filter((line) => !line.startsWith(start));

  expect(breaks(without("Client: update"), now)).toEqual([]);
  expect(breaks(without("Link:"), now)).toEqual([]);
  expect(breaks(now, without("Client: update"))).toEqual(["gone: Client: update(): void"]);
  expect(breaks(without("Link: programs must give send"), now)).toEqual(["new: Link: programs must give send"]);
});
