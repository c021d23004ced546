import { Client } from "@plesio/client";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Locator, Page } from "playwright-core";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { SaySchema } from "../../client/test/gen/arena/v1/arena_pb.js";
import { startNode, type NodeAddresses } from "../../client/test/live/node.js";
import { CHROMIUM, launchChromium, visit } from "../../test/browser.js";

const TOKEN = "the-operator's-own-token-ü";

let node: NodeAddresses;
let browser: Browser;

const eventually = (expectations: () => unknown) => vi.waitFor(expectations, { timeout: 60_000, interval: 20 });
const shows = (place: Locator | Page, text: string | RegExp) => place.getByText(text).first().waitFor();
const button = (place: Locator | Page, name: string) => place.getByRole("button", { name, exact: true });
const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function enterToken(page: Page, token: string): Promise<void> {
  await page.getByLabel("Admin token").fill(token);
  await button(page, "Open the console").click();
}

async function open(place = "", token = TOKEN): Promise<Page> {
  const { page, faults } = await visit(browser, `${node.admin_url}/#/${place}`);
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await enterToken(page, token);
  return page;
}

async function logIn(guest: string, spawnAt = { x: 250, y: 250 }) {
  const client = new Client(node.play_url, { guest, spawnAt });
  onTestFinished(() => client.close());
  return { client, id: String((await client.entered()).id) };
}

async function order(page: Page, verb: string, text?: string): Promise<void> {
  await button(page, verb).click();
  const dialog = page.getByRole("dialog");
  if (text !== undefined) await dialog.getByRole("textbox").fill(text);
  await button(dialog, verb).click();
}

describe.skipIf(CHROMIUM === undefined)("the console in Chromium", () => {
  beforeAll(async () => {
    const data = mkdtempSync(join(tmpdir(), "plesio-console-"));
    const [started, launched] = await Promise.all([startNode(data, `admin.token=${TOKEN}`), launchChromium()]);
    [node, browser] = [started.addresses, launched];
    return () => Promise.all([browser.close(), started.end()]);
  });

  test("asks for the admin token until it gets the right one, and then shows the node", async () => {
    const page = await open("", "a guess");
    await shows(page.getByRole("alert"), "did not take that token");
    await enterToken(page, TOKEN);
    await shows(card(page, "Nodes"), node.cluster_address);

    await page.reload();
    await order(page, "Drain");
    await shows(page.getByRole("dialog"), "no other node stays");
  });

  test("shows zones, and entities only on zooming in", async () => {
    const { id } = await logIn("ann", { x: 200, y: 200 });
    const page = await open();
    const areas: (string | null)[] = [];
    page.on("request", (request) => {
      const url = new URL(request.url());
      if (url.pathname === "/api/entities") areas.push(url.searchParams.get("area"));
    });
    await shows(page, /zones? awake · zoom in/);
    expect(areas).toEqual([]);

    await page.getByLabel("Entity id").fill(id);
    await page.keyboard.press("Enter");
    await shows(page, /\d entit(y|ies) in view/);
    expect(areas[0]).toMatch(/^\d+,\d+,\d+,\d+$/);

    // She is now in the middle of the map.
    const inspector = page.getByRole("complementary");
    await inspector.getByLabel("Close").click();
    await inspector.waitFor({ state: "detached" });
    await page.getByRole("img", { name: "Map of main" }).click();
    await shows(inspector, "arena.v1.Fighter");
    await shows(inspector, id);
    await shows(page.getByRole("tooltip"), "Zone 1, 1");
    await shows(page.getByRole("tooltip"), node.cluster_address);
  });

  test("shows a player, whose name and chat line stay text", async () => {
    const name = "<img src=x onerror=alert(1)>";
    const line = "<em>hello</em><script>alert(2)</script>";
    const { client } = await logIn(name);
    const page = await open("players");
    await page.getByLabel("Search").fill("<img");
    await page.getByRole("link", { name }).click();
    await shows(card(page, "Character").getByRole("heading"), name);
    await shows(card(page, "Connection"), /^\d+(\.\d+)? ms$/);
    await shows(card(page, "Lists"), "1, 1");

    client.send(SaySchema, { text: line });
    await shows(card(page, "Recent commands"), line);
    expect(await page.locator("main :is(img, em, script)").count()).toBe(0);
  });

  test("announces, kicks, bans and unbans", async () => {
    const { client, id } = await logIn("bob");
    const heard: string[] = [];
    client.on("announcement", (text) => heard.push(text));
    const page = await open(`players/${id}`);
    await order(page, "Announce", "Restart at noon");
    await eventually(() => expect(heard).toEqual(["Restart at noon"]));

    await order(page, "Kick", "Be nice");
    await shows(page.getByRole("status"), "Kicked bob.");
    await eventually(() => expect(client.disconnectCause).toMatchObject({ farewell: "KICKED", detail: "Be nice" }));

    await order(page, "Ban", "Was not nice");
    await shows(page.getByRole("status"), "Banned guest:bob.");
    await expect(logIn("bob")).rejects.toThrow("Was not nice");

    await page.getByRole("link", { name: "Bans" }).click();
    await shows(card(page, "Bans"), "Was not nice");
    await order(page, "Unban");
    await shows(page, "No bans.");
  });

  test("gives a command of the game, which shows in the ledger", async () => {
    const { id } = await logIn("cy");
    const page = await open("commands");
    await page.getByLabel("character").fill(id);
    await page.getByLabel("gold").fill("1234");
    await button(page, "Send").click();
    await shows(card(page, "Give a command"), "a grant needs a note");

    await page.getByLabel("note").fill("order 7");
    await button(page, "Send").click();
    await shows(card(page, "Recent outcomes"), "accepted");
    await page.goto(`${node.admin_url}/#/players/${id}`);
    await shows(card(page, "Ledger"), "grant: order 7");
    await shows(card(page, "Ledger"), "+1,234 gold");
  });

  test("asks nothing while its tab is hidden", async () => {
    const page = await open();
    await page.clock.install();
    await page.reload();
    await shows(page, /awake$|awake ·/);
    // A headless browser has no tabs to hide.
    const requests = await page.evaluateHandle(() => {
      const asked: unknown[] = [];
      const real = window.fetch.bind(window);
      window.fetch = (route, init) => (asked.push(route), real(route, init));
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      return asked;
    });
    await page.clock.fastForward(600_000);
    expect(await requests.jsonValue()).toEqual([]);

    await page.evaluate(() => {
      Reflect.deleteProperty(document, "hidden");
      document.dispatchEvent(new Event("visibilitychange"));
    });
    expect(await requests.jsonValue()).toContain("api/nodes");
  });
});
