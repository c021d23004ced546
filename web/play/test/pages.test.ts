// Two players in real Chromium, each on a node of its own: one with a keyboard and a mouse, and one on a phone.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { startNode } from "../../client/test/live/node.js";
import { CHROMIUM, launchChromium, visit, type Visit } from "../../test/browser.js";

const MAP = new URL("../../../zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx", import.meta.url);
const WAIT_MS = 60_000;
const HEALTH = 10_000;
const SETTINGS = [
  `world.map=${fileURLToPath(MAP)}`,
  // Nobody dies, and a wound takes long to heal.
  `game-settings.fighter-health=${HEALTH}`,
  "game-settings.strike-damage=200",
  // The test of a killed node waits this long.
  "cluster.allowed-pause=8s",
];
// No wolf comes into the town. The first place is beside a border between zones, and a long street runs east of the second.
const FOUNTAIN = "228.5,258.5";
const STREET = "236,250.5";
const BOB = "<img src=x onerror=alert(1)>Bob";
const MARKUP = '<b id="bold">Well met</b><script>alert(2)</script>';
// Few pixels, since they are drawn without a GPU.
const DESK = { viewport: { width: 1100, height: 760 }, deviceScaleFactor: 0.25 };
const PHONE = { viewport: { width: 390, height: 800 }, deviceScaleFactor: 0.25, hasTouch: true };

type Node = Awaited<ReturnType<typeof startNode>>;

const hostOf = (node: Node) => new URL(node.addresses.play_url).host;
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const rowOf = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
// Not by role, which would miss the log while a phone hides it behind a panel.
const lineOf = (page: Page, text: string) => page.locator("[role=log] p", { hasText: text });
const until = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: WAIT_MS });

const healthOf = async (within: Locator) =>
  Number(await within.getByRole("meter").first().getAttribute("aria-valuenow"));
const gapTo = async (page: Page, name: string) => parseInt(await rowOf(page, name).locator(".distance").innerText());
const reading = async (page: Page, name: string) => Number(await page.locator(`dd[aria-label="${name}"]`).innerText());

async function show(page: Page, panel: string): Promise<void> {
  const tab = button(page.getByRole("navigation"), panel);
  if ((await tab.getAttribute("aria-pressed")) === "true") return;
  await tab.click();
  await page.locator(`.hud[data-open=${panel}]`).waitFor({ state: "attached" });
}

async function say(page: Page, text: string): Promise<void> {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
}

async function hold(page: Page, key: string, waitForEnd: () => Promise<unknown>): Promise<void> {
  await page.keyboard.down(key);
  await waitForEnd();
  await page.keyboard.up(key);
}

describe.skipIf(!CHROMIUM)("the playable page", () => {
  const visits: Visit[] = [];
  const nodes: Node[] = [];
  let data: string;
  let browser: Browser | undefined;
  let first: Node, second: Node;
  let ada: Page, bob: Page;

  async function enter(node: Node, name: string, options: BrowserContextOptions, at = FOUNTAIN): Promise<Page> {
    browser ??= await launchChromium();
    const opened = await visit(browser, `http://${hostOf(node)}/?at=${at}`, options);
    visits.push(opened);
    await opened.page.getByLabel("Your name").fill(name);
    await button(opened.page, "Play").click();
    await opened.page.getByRole("meter", { name: "Health" }).waitFor();
    return opened.page;
  }

  async function order(route: string, body: object): Promise<void> {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    expect((await fetch(`${first.addresses.admin_url}/api/${route}`, request)).status).toBe(200);
  }

  beforeAll(async () => {
    data = mkdtempSync(join(tmpdir(), "plesio-play-"));
    nodes.push((first = await startNode(data, ...SETTINGS)));
    [second, ada] = await Promise.all([
      startNode(data, ...SETTINGS, `cluster.join=${first.addresses.cluster_address}`),
      enter(first, "Ada", DESK),
    ]);
    nodes.push(second);
    const listed = async () => (await fetch(`http://${hostOf(second)}/nodes`)).text();
    await vi.waitUntil(async () => (await listed()).includes(hostOf(first)), WAIT_MS);
    bob = await enter(second, BOB, PHONE);
  });

  afterEach(() => expect(visits.flatMap(({ faults }) => faults)).toEqual([]));

  afterAll(async () => {
    await browser?.close();
    await Promise.all(nodes.map((node) => node.end()));
    rmSync(data, { recursive: true, force: true });
  });

  test("two pages on different nodes see each other move", async () => {
    expect(await ada.locator(".ping").innerText()).toContain(hostOf(first));
    await show(bob, "Sync");
    expect(await bob.locator(".ping").innerText()).toContain(hostOf(second));
    await Promise.all([show(ada, "People"), show(bob, "People")]);
    await until(() => gapTo(bob, "Ada")).toBe(0);

    // However long the key is held, the fountain stops her 4 m on.
    await hold(ada, "w", () => until(() => gapTo(bob, "Ada")).toBeGreaterThanOrEqual(2));
    await button(bob, "People").click();
    await bob.locator(".panel").waitFor({ state: "detached" });
    await bob.touchscreen.tap(185, 720);
    await until(() => gapTo(ada, BOB)).toBeGreaterThanOrEqual(9);
  });

  test("they fight, and each sees both wounds", async () => {
    await Promise.all([show(ada, "People"), show(bob, "People")]);
    for (const [attacker, victim, name] of [
      [ada, bob, BOB],
      [bob, ada, "Ada"],
    ] as const) {
      expect(await healthOf(victim.getByRole("region", { name: "You", exact: true }))).toBe(HEALTH);
      await button(rowOf(attacker, name), "Attack").click();
      await until(() => healthOf(victim.getByRole("region", { name: "You", exact: true }))).toBeLessThan(HEALTH);
      await attacker.keyboard.press("Escape");
      await until(() => healthOf(rowOf(attacker, name))).toBeLessThan(HEALTH);
    }
  });

  test("they chat, and HTML in a name, a line or an announcement shows as text", async () => {
    await show(bob, "Chat");
    await say(bob, MARKUP);
    await say(ada, "And you");
    await order("announce", { text: `News: ${MARKUP}` });
    for (const page of [ada, bob]) {
      expect(await lineOf(page, BOB).textContent()).toBe(`${BOB} ${MARKUP}`);
      expect(await lineOf(page, "And you").textContent()).toBe("Ada And you");
      expect(await lineOf(page, "News").textContent()).toBe(` News: ${MARKUP}`);
      expect(await page.locator("main img, main script, #bold").count()).toBe(0);
    }
  });

  test("they form a party, talk in it, and shop", async () => {
    await Promise.all([show(ada, "People"), show(bob, "People")]);
    await ada.getByLabel("Party's name").fill("<i>Red</i>");
    await ada.keyboard.press("Enter");
    await button(rowOf(bob, "Ada"), "Join the party").click();
    await bob.getByLabel("Your party").getByText("Ada").waitFor();
    await ada.getByLabel("Your party").getByText(BOB).waitFor();
    await button(ada, "Nearby").click();
    await button(ada, "Party").waitFor();
    await say(ada, "To the crypt");
    await bob.locator("[role=log] p.party", { hasText: "To the crypt" }).waitFor({ state: "attached" });
    await button(ada, "Party").click();

    await show(ada, "Bag");
    await button(ada, "Buy a sword").click();
    await ada.getByText("made for Ada").waitFor();
    await ada.getByText("60 gold", { exact: true }).waitFor();
    expect(await lineOf(ada, "To the crypt").count()).toBe(1);
  });

  test("the panel adds latency, walks by verified sync, and gets a speed hack pulled back", async () => {
    const cy = await enter(first, "Cy", DESK, STREET);
    await cy.getByLabel("Latency").fill("100");
    // A new connection is measured anew.
    await button(cy, "Cut the link").click();
    await until(async () => Number(await cy.locator(".ping b").innerText())).toBeGreaterThanOrEqual(195);

    await button(cy, "verified").click();
    const before = await cy.locator(".place").innerText();
    await hold(cy, "d", () => until(() => cy.locator(".place").innerText()).not.toBe(before));

    await button(cy, "predictive").click();
    await button(cy, "Speed hack").click();
    const corrections = await reading(cy, "corrections");
    await hold(cy, "d", () => until(() => reading(cy, "corrections")).toBeGreaterThan(corrections));
    await cy.close();
  });

  test("a page whose node is killed resumes by itself", async () => {
    await second.kill();
    await lineOf(bob, `Resumed on ${hostOf(first)}`).waitFor({ state: "attached" });
    await show(bob, "Bag");
    await button(bob, "Buy a potion").click();
    await bob.getByText("Potions: 2").waitFor();
  });

  test("a goodbye shows its reason", async () => {
    await order("ban", { account: "guest:Ada", reason: MARKUP });
    expect(await ada.getByRole("alert").textContent()).toBe(`You are banned${MARKUP}`);
  });
});
