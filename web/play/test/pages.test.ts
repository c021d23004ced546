// Two players in real Chromium, each on a node of its own: one with a keyboard and a mouse, and one on a phone.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@plesio/client";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startNode } from "../../client/test/live/node.js";
import { CHROMIUM, launchChromium, visit, type Visit } from "../../test/browser.js";
import { NGINX, startNginx } from "../../test/nginx.js";
import {
  areUncovered,
  button,
  chooseAudience,
  expectLine,
  gapTo,
  healthOf,
  hold,
  lineOf,
  reading,
  rowOf,
  say,
  show,
  until,
  WAIT_MS,
} from "./page.js";

const MAP = new URL("../../../zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx", import.meta.url);
const HEALTH = 10_000;
const SETTINGS = [
  `world.map=${fileURLToPath(MAP)}`,
  // Nobody dies, and a wound takes long to heal.
  `game-settings.fighter-health=${HEALTH}`,
  "game-settings.strike-damage=200",
  // Not the defaults, so the page must have them from the server.
  "game-settings.potion-price=7",
  "game-settings.quest-kills=5",
  "game-settings.quest-gold=70",
  // However slow the machine is, no avatar leaves the world before a test removes it.
  "login.linger=10m",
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
const SCREENS = [
  { width: 568, height: 320 },
  { width: 667, height: 375 },
  { width: 844, height: 390 },
  { width: 375, height: 553 },
  PHONE.viewport,
];

type Node = Awaited<ReturnType<typeof startNode>>;

const hostOf = (node: Node) => new URL(node.addresses.play_url).host;
const pageOf = (node: Node) => `http://${hostOf(node)}/`;

describe.skipIf(!CHROMIUM)("the playable page", () => {
  const visits: Visit[] = [];
  const nodes: Node[] = [];
  let data: string;
  let browser: Browser | undefined;
  let first: Node, second: Node;
  let ada: Page, bob: Page;

  async function enter(url: string, name: string, options: BrowserContextOptions, at = FOUNTAIN): Promise<Page> {
    browser ??= await launchChromium();
    const opened = await visit(browser, `${url}?at=${at}`, options);
    visits.push(opened);
    // So whatever the page knows of other nodes, it has been told during play.
    await opened.page.route("**/nodes", (route) => route.abort());
    await opened.page.getByLabel("Your name").fill(name);
    await button(opened.page, "Play").click();
    await opened.page.getByRole("meter", { name: "Health" }).waitFor();
    return opened.page;
  }

  async function operatorAction(route: string, body: object): Promise<void> {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    expect((await fetch(`${first.addresses.admin_url}/api/${route}`, request)).status).toBe(200);
  }

  beforeAll(async () => {
    data = mkdtempSync(join(tmpdir(), "plesio-play-"));
    nodes.push((first = await startNode(data, ...SETTINGS)));
    [second, ada] = await Promise.all([
      startNode(data, ...SETTINGS, `cluster.join=${first.addresses.cluster_address}`),
      enter(pageOf(first), "Ada", DESK),
    ]);
    nodes.push(second);
    const listed = async () => (await fetch(`http://${hostOf(second)}/nodes`)).text();
    await vi.waitUntil(async () => (await listed()).includes(hostOf(first)), WAIT_MS);
    bob = await enter(pageOf(second), BOB, PHONE);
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

  test("keys that are pressed during a login do not change the name", async () => {
    browser ??= await launchChromium();
    const { page } = await visit(browser, "about:blank", DESK);
    // A socket that never answers keeps the login under way.
    await page.routeWebSocket("**/play", () => undefined);
    await page.goto(`${pageOf(first)}?name=Cy`);

    await page.getByLabel("Your name").press("w");

    expect(await page.getByLabel("Your name").inputValue()).toBe("Cy");
    await page.close();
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
    await operatorAction("announce", { text: `News: ${MARKUP}` });
    for (const page of [ada, bob]) {
      await expectLine(page, BOB, `${BOB} ${MARKUP}`);
      await expectLine(page, "And you", "Ada And you");
      expect(await lineOf(page, "News").textContent()).toBe(` News: ${MARKUP}`);
      expect(await page.locator("main img, main script, #bold").count()).toBe(0);
    }
  });

  test("they form a party and talk in it", async () => {
    await Promise.all([show(ada, "People"), show(bob, "People")]);
    await ada.getByLabel("Party's name").fill("<i>Red</i>");
    await ada.keyboard.press("Enter");
    await button(rowOf(bob, "Ada"), "Join the party").click();
    await bob.getByLabel("Your party").getByText("Ada").waitFor();
    await ada.getByLabel("Your party").getByText(BOB).waitFor();
    await chooseAudience(ada, "Party");
    await say(ada, "To the crypt");
    await bob.locator("[role=log] p.party", { hasText: "To the crypt" }).waitFor({ state: "attached" });
    await expectLine(ada, "To the crypt", "Ada To the crypt");
  });

  test("the party's card fills a member's bar by its health", async () => {
    const meter = ada.getByLabel("Your party").getByRole("meter");
    const widthOf = async (part: typeof meter) => (await part.boundingBox())?.width ?? NaN;
    const share = (await healthOf(ada.getByLabel("Your party"))) / HEALTH;
    expect((await widthOf(meter.locator("i"))) / (await widthOf(meter))).toBeCloseTo(share, 1);
  });

  test("the shop and the quest show the server's prices, goal and reward", async () => {
    await show(ada, "Bag");
    await ada.getByText("Slay 5 wolves: 0 so far. Reward: 70 gold and Wolfsbane (+10).").waitFor();
    await button(ada, "Buy for 7 gold").waitFor();
    await button(ada, "Buy for 40 gold").click();
    await ada.getByText("made for Ada").waitFor();
    await ada.getByText("60 gold", { exact: true }).waitFor();
    await lineOf(ada, "Bought: Iron sword.").waitFor();
  });

  test("a whisper names its recipient, and has a reply", async () => {
    await show(ada, "People");
    await button(rowOf(ada, BOB), "Whisper").click();
    await button(ada, `To ${BOB}`).waitFor();
    await say(ada, "Psst");
    await expectLine(ada, "Psst", `Ada to ${BOB} Psst`);
    await show(bob, "Chat");
    await expectLine(bob, "Psst", "Ada to you PsstReply");

    await button(bob, "Reply").tap();
    await button(bob, "To Ada").waitFor();
    await say(bob, "What?");
    await expectLine(ada, "What?", `${BOB} to you What?Reply`);
  });

  test("a line that is refused as too frequent says so, and all others have arrived", async () => {
    await chooseAudience(ada, "Nearby");
    // The route allows a burst of ten, and then two a second. Which of the rest get through depends on the machine.
    await ada.getByLabel("Message").evaluate((field: HTMLInputElement) => {
      for (let line = 0; line < 30; line++) {
        field.value = `Spam ${line}`;
        field.form?.requestSubmit();
      }
    });
    await lineOf(ada, "Spam").filter({ hasText: "not sent: too often" }).first().waitFor();
    await until(() => lineOf(ada, "sending…").count()).toBe(0);
    const sent = await lineOf(ada, "Spam").filter({ hasNotText: "not sent" }).allTextContents();
    expect(sent).toContain("Ada Spam 0");
    await until(() => lineOf(bob, "Spam").allTextContents()).toEqual(sent);
  });

  test("on a phone, upright or sideways, no open panel covers a tab", async () => {
    const tabs = bob.getByRole("navigation").getByRole("button");
    for (const panel of ["Sync", "People", "Bag"]) {
      await show(bob, panel);
      for (const viewport of SCREENS) {
        await bob.setViewportSize(viewport);
        expect(await areUncovered(tabs), `${panel} at ${viewport.width}`).toEqual([true, true, true, true]);
      }
    }
  });

  test("on a phone held sideways, the open chat leaves the health and the party in sight", async () => {
    await show(bob, "Chat");
    for (const viewport of SCREENS) {
      await bob.setViewportSize(viewport);
      if (viewport.width > viewport.height)
        expect(await areUncovered(bob.getByRole("meter"))).toEqual([true, true, true]);
    }
  });

  test.skipIf(!NGINX)("it plays under a proxy's sub-path", async () => {
    const nginx = await startNginx({ "/games/arena/": `http://${hostOf(first)}` });
    onTestFinished(() => nginx.end());
    const di = await enter(`${nginx.url}/games/arena`, "Di", DESK);
    expect(await di.locator(".ping").innerText()).toContain(new URL(nginx.url).host);
    await say(di, "Through the proxy");
    await expectLine(ada, "Through the proxy", "Di Through the proxy");
    const fetched = await di.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    expect(fetched.filter((url) => !url.startsWith(`${nginx.url}/games/arena/`))).toEqual([]);
    await di.close();
  });

  test("the panel adds latency, walks by verified sync, and gets a speed hack pulled back", async () => {
    const cy = await enter(pageOf(first), "Cy", DESK, STREET);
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

  // No node fails during this test: a failover would hold up the whisper's verdict whenever that node had Eve's actors.
  test("a whisper to a closed tab stays unconfirmed, and is refused once the player has left the world", async () => {
    const eve = await enter(pageOf(first), "Eve", DESK);
    await show(ada, "People");
    await button(rowOf(ada, "Eve"), "Whisper").click();
    await button(ada, "To Eve").waitFor();
    // Without a goodbye, so her avatar lingers.
    await eve.close();
    await say(ada, "Still there?");
    await expectLine(ada, "Still there?", "Ada to Eve Still there? may not have arrived");

    await show(ada, "People");
    await rowOf(ada, "Eve").waitFor();
    // A new login takes her avatar over, and its logout removes the avatar at once.
    const newLogin = new Client(first.addresses.play_url, { guest: "Eve" });
    await newLogin.entered();
    newLogin.close();
    await rowOf(ada, "Eve").waitFor({ state: "detached" });
    await say(ada, "Hello?");
    await expectLine(ada, "Hello?", "Ada to Eve Hello? not sent: that player has left");
  });

  test("a page whose node is killed resumes by itself", async () => {
    await second.kill();
    await lineOf(bob, `Resumed on ${hostOf(first)}`).waitFor({ state: "attached" });
    await show(bob, "Bag");
    await button(bob, "Buy for 7 gold").click();
    await bob.getByText("Potions: 2").waitFor();
  });

  test("a purchase that a crash cuts off says so, and a line for the lost party is said to nobody", async () => {
    await show(ada, "Bag");
    await chooseAudience(ada, "Party");
    await ada.getByLabel("Message").fill("The plan");
    // The page takes five seconds of silence for a lost connection, so the pointer is there beforehand.
    await button(ada, "Buy for 7 gold").hover();
    first.freeze();
    await ada.mouse.down();
    await ada.mouse.up();
    await button(ada, "Waiting…").first().waitFor();
    await first.kill();
    await bob.getByText("Connection lost. Resuming…").waitFor();
    await button(bob, "Buy for 7 gold").click();
    await lineOf(bob, "No purchase was made: the connection is lost.").waitFor({ state: "attached" });
    nodes.push((first = await startNode(data, ...SETTINGS, `gateway.port=${new URL(first.addresses.play_url).port}`)));

    await lineOf(ada, "The purchase had no answer").waitFor();
    await lineOf(ada, "You are no longer in the party").waitFor();
    await bob.getByText("Connection lost. Resuming…").waitFor({ state: "detached" });
    await ada.getByLabel("Message").press("Enter");
    await lineOf(ada, "Not sent: you are in no party.").waitFor();
    expect(await ada.getByLabel("Message").inputValue()).toBe("The plan");
    expect(await lineOf(ada, "The plan").count()).toBe(0);
  });

  test("a goodbye shows its reason", async () => {
    await operatorAction("ban", { account: "guest:Ada", reason: MARKUP });
    expect(await ada.getByRole("alert").textContent()).toBe(`You are banned${MARKUP}`);
  });
});
