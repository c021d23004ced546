import type { Locator, Page, Request } from "playwright-core";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SaySchema } from "../../client/test/gen/arena/v1/arena_pb.js";
import { AcceptSchema, OfferSchema } from "../../client/test/gen/arena/v1/valuables_pb.js";
import { CHROMIUM } from "../../test/browser.js";
import { NGINX, startNginx } from "../../test/nginx.js";
import type { Characters, Ledger } from "../src/api/responses.js";
import { button, card, enterToken, eventually, operatorAction, ConsoleFixture, shows, TOKEN } from "./fixture.js";

let fixture: ConsoleFixture;

const health = (page: Page) => page.getByRole("group", { name: "Health" });

async function fillGrant(page: Page, character: string, gold: string, note: string): Promise<void> {
  await page.getByLabel("character").fill(character);
  await page.getByLabel("gold").fill(gold);
  await page.getByLabel("note").fill(note);
}

async function grantsOf(id: string): Promise<string[]> {
  const { transactions } = await fixture.call<Ledger>(`players/${id}/ledger`);
  return transactions.map(({ reason }) => reason).filter((reason) => reason.startsWith("grant"));
}

/** Clicks, and returns what makes the second click of a double click, on whatever is in that place by then. */
async function firstClick(target: Locator): Promise<() => Promise<void>> {
  await target.click();
  const { mouse } = target.page();
  return async () => {
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
  };
}

describe.skipIf(CHROMIUM === undefined)("the console in Chromium", () => {
  beforeAll(async () => {
    fixture = await ConsoleFixture.start();
    return () => fixture.end();
  });

  test("asks for the admin token until it gets the right one, and then shows the node", async () => {
    const page = await fixture.open("", { token: "a guess" });
    await shows(page.getByRole("alert"), "did not take that token");
    await enterToken(page, TOKEN);
    await shows(card(page, "Nodes"), fixture.node.cluster_address);

    await page.reload();
    await operatorAction(page, "Drain");
    await shows(page.getByRole("dialog"), "no other node stays");
  });

  test("shows zones, and entities only on zooming in", async () => {
    const { id } = await fixture.logIn("ann", { x: 200, y: 200 });
    const page = await fixture.open();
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
    await shows(page.getByRole("tooltip"), fixture.node.cluster_address);
  });

  test("shows a player, whose name and chat line stay text", async () => {
    const name = "<img src=x onerror=alert(1)>";
    const line = "<em>hello</em><script>alert(2)</script>";
    const { client } = await fixture.logIn(name);
    const page = await fixture.open("players");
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
    const { client, id } = await fixture.logIn("bob");
    const heard: string[] = [];
    client.on("announcement", (text) => heard.push(text));
    const page = await fixture.open(`players/${id}`);
    await operatorAction(page, "Announce", "Restart at noon");
    await eventually(() => expect(heard).toEqual(["Restart at noon"]));

    await operatorAction(page, "Kick", "Be nice");
    await shows(page.getByRole("status"), "Kicked bob.");
    await eventually(() => expect(client.disconnectCause).toMatchObject({ farewell: "KICKED", detail: "Be nice" }));

    await operatorAction(page, "Ban", "Was not nice");
    await shows(page.getByRole("status"), "Banned guest:bob.");
    await expect(fixture.logIn("bob")).rejects.toThrow("Was not nice");

    await page.getByRole("link", { name: "Bans" }).click();
    await shows(card(page, "Bans"), "Was not nice");
    expect(await card(page, "Bans").getByRole("link", { name: "bob" }).getAttribute("href")).toBe(`#/players/${id}`);
    await operatorAction(page, "Unban");
    await shows(page, "No bans.");
  });

  test("gives a command of the game, which shows in the ledger", async () => {
    const { id } = await fixture.logIn("cy");
    const page = await fixture.open("commands");
    await page.getByLabel("character").fill(id);
    await page.getByLabel("gold").fill("1234");
    await button(page, "Send").click();
    await shows(card(page, "Give a command"), "a grant needs a note");

    await page.getByLabel("note").fill("order 7");
    await button(page, "Send").click();
    await shows(card(page, "Recent outcomes"), "accepted");
    await page.goto(`${fixture.node.admin_url}/#/players/${id}`);
    await shows(card(page, "Ledger"), "grant: order 7");
    await shows(card(page, "Ledger"), "+1,234 gold");
  });

  test("a double click on Send gives one command, and a wrong field is named", async () => {
    const { id } = await fixture.logIn("di");
    const page = await fixture.open("commands");
    const form = card(page, "Give a command");
    await fillGrant(page, id, "1.000", "twice");
    await button(page, "Send").click();
    await shows(form.getByRole("alert"), "the field gold must be a whole number");

    const sent: string[] = [];
    page.on("request", (request) => request.method() === "POST" && sent.push(request.url()));
    await page.getByLabel("gold").fill("1000");
    // The second click does harm only if the outcome has come before it, so it waits for that on any machine.
    const secondClick = await firstClick(button(page, "Send"));
    await shows(form, "accepted");
    await secondClick();
    await page.getByLabel("note").press("Enter");

    await shows(card(page, "Recent outcomes"), "twice");
    await shows(form, "accepted");
    expect(sent).toHaveLength(1);
    expect(await grantsOf(id)).toEqual(["grant: twice"]);

    await fillGrant(page, id, "1000", "twice");
    await button(page, "Send").click();
    await eventually(async () => expect(await grantsOf(id)).toHaveLength(2));
  });

  test("a command whose answer is lost says so, and pays once from a reopened and a reloaded form", async () => {
    const { id } = await fixture.logIn("ed");
    const page = await fixture.open("commands");
    const form = card(page, "Give a command");
    await fillGrant(page, id, "70", "lost");
    await page.route("**/api/commands/*", (route) => route.abort(), { times: 1 });
    await button(page, "Send").click();
    await shows(form, "may have gone through");

    await page.getByRole("link", { name: "Bans" }).click();
    await card(page, "Bans").waitFor();
    await page.getByRole("link", { name: "Commands" }).click();
    await shows(form, "may have gone through");
    // This time the node gets it, and only the answer is lost.
    await page.evaluate(() => {
      const real = window.fetch.bind(window);
      window.fetch = async (route, init) => {
        const response = await real(route, init);
        if (init?.method === "POST") throw new TypeError("Failed to fetch");
        return response;
      };
    });
    await button(page, "Send").click();
    await shows(form, "has gone through");

    // A tab that is opened anew has nothing of this one's session.
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await enterToken(page);
    expect(await page.getByLabel("gold").inputValue()).toBe("70");
    await fillGrant(page, id, "70", "lost");
    await button(page, "Send").click();
    await shows(form, "nothing was done again");
    expect(await grantsOf(id)).toEqual(["grant: lost"]);

    await page.reload();
    expect(await page.getByLabel("gold").inputValue()).toBe("");
  });

  test("finds a player by any word, case or accent of its name", async () => {
    await Promise.all(["Offline Olga", "Émile", "bot-3"].map((name) => fixture.logIn(name)));
    const page = await fixture.open("players");
    const searches = { Olga: "Offline Olga", émile: "Émile", "guest:BOT": "bot-3" };
    for (const [typed, name] of Object.entries(searches)) {
      await page.getByLabel("Search").clear();
      await page.getByLabel("Search").pressSequentially(typed, { delay: 40 });
      await eventually(async () =>
        expect(await card(page, "Players").getByRole("link").allTextContents()).toEqual([
          `${name} guest:${name}online`,
        ]),
      );
    }
  });

  test("the ledger links to a trade's other side, until its account is deleted after a confirmation", async () => {
    const [seller, buyer] = await Promise.all([fixture.logIn("Flo"), fixture.logIn("Gus")]);
    await fixture.call("commands/arena.v1.Grant", { character: seller.id, potions: 1, note: "stock" });
    await fixture.call("commands/arena.v1.Grant", { character: buyer.id, gold: 9, note: "purse" });
    buyer.client.on(OfferSchema, (offer) => buyer.client.send(AcceptSchema, { offer }, { to: BigInt(seller.id) }));
    await eventually(() => expect(seller.client.holdings.stacks.get("potions") ?? 0n).toBeGreaterThan(0));
    seller.client.send(OfferSchema, { potions: 1, price: 9 }, { to: BigInt(buyer.id) });
    const page = await fixture.open(`players/${buyer.id}`);
    await card(page, "Ledger").getByRole("link", { name: "Flo" }).first().click();
    await shows(card(page, "Character"), "guest:Flo");

    await button(page, "Delete account").click();
    const dialog = page.getByRole("dialog", { name: "Delete guest:Flo?" });
    await dialog.getByLabel("Reason").fill("At your request");
    await button(dialog, "Delete account").click();
    await dialog.getByLabel("to confirm").and(page.locator(":focus:invalid")).waitFor();
    await dialog.getByLabel("to confirm").fill("delete");
    await button(dialog, "Delete account").click();
    await shows(page.getByRole("status"), "Deleted guest:Flo with 1 character.");
    await eventually(() => expect(seller.client.disconnectCause).toMatchObject({ detail: "At your request" }));

    await page.getByRole("link", { name: /^Gus/ }).click();
    await shows(card(page, "Ledger"), `character ${seller.id}`);
    await page.getByRole("link", { name: "Bans" }).click();
    await shows(card(page, "Deleted accounts"), "At your request");
  });

  test.skipIf(NGINX === undefined)("works under a path of a real nginx, on a phone", async () => {
    const { client, id } = await fixture.logIn("hal");
    const nginx = await startNginx({ "/ops/console/": fixture.node.admin_url });
    onTestFinished(() => nginx.end());
    const window = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
    const page = await fixture.open(`players/${id}`, { base: `${nginx.url}/ops/console`, window });
    // The requests from before the token was entered have been answered with 401 by now.
    await shows(health(page), "Live");
    const missed: string[] = [];
    page.on("response", (response) => response.status() >= 400 && missed.push(response.url()));
    await page.goto(`${nginx.url}/ops/console#/players/${id}`);
    await shows(health(page), "Live");

    await operatorAction(page, "Kick", "Through the proxy");
    await eventually(() => expect(client.disconnectCause).toMatchObject({ detail: "Through the proxy" }));
    await page.getByRole("link", { name: "Overview" }).click();
    await page.getByRole("img", { name: "Map of main" }).waitFor();
    expect(missed).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("asks nothing while its tab is hidden", async () => {
    const page = await fixture.open();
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

  test("shows within 5 s that its node hangs, and what is then unknown", async () => {
    const { id } = await fixture.logIn("ida");
    const page = await fixture.open(`players/${id}`);
    await page.clock.install();
    await page.reload();
    const asking = new Set<Request>();
    page.on("request", (request) => asking.add(request));
    page.on("requestfinished", (request) => asking.delete(request));
    // A request that is under way when the clock jumps runs into its timeout.
    page.on("requestfailed", (request) => asking.delete(request));
    await shows(card(page, "Character"), "online");
    await shows(health(page), "Live");
    // From here on the page's time is the test's, so the machine's speed does not count.
    await page.clock.pauseAt(Date.now() + 60_000);
    await eventually(async () => {
      await page.clock.runFor(100);
      expect([asking.size, await health(page).textContent()]).toEqual([0, expect.stringContaining("Live")]);
    });

    const { pid } = fixture.started;
    if (pid === undefined) throw new Error("the node has no process");
    process.kill(pid, "SIGSTOP");
    try {
      for (let step = 0; step < 10; step++) await page.clock.runFor(500);
      await shows(health(page), "Out of date");
      await shows(page.getByRole("alert"), "What is shown is out of date, as of");
      await shows(card(page, "Character"), "unknown");
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await page.clock.resume();
    await shows(health(page), "Live");
    await shows(card(page, "Character"), "online");
  });

  test("players are never offline during a failover, and can be kicked in it", async () => {
    const second = await fixture.startSecondNode();
    onTestFinished(() => second.kill());
    const urls = [second.addresses.play_url, fixture.node.play_url];
    const hosted = async () =>
      (await fixture.call<{ players: string[] }>("node/placement", undefined, second.addresses.admin_url)).players;
    const livingOnSecond = async (name: string, urls: string[]) => {
      for (let number = 0; ; number++) {
        const player = await fixture.logIn(`${name} ${number}`, undefined, urls);
        if ((await hosted()).includes(player.id)) return player;
        player.client.close();
      }
    };
    // The near ones are connected to the node that stays. The far ones have to find their way there.
    const [near, far, ...bystanders] = await Promise.all([
      livingOnSecond("near", urls.slice(1)),
      livingOnSecond("far", urls),
      livingOnSecond("bystander near", urls.slice(1)),
      livingOnSecond("bystander far", urls),
    ]);
    const page = await fixture.open(`players/${near.id}`);
    await page.getByLabel("Search").fill("bystander");
    const badges = bystanders.map(({ id }) => `.finder a[href$="/${id}"] .badge`).join();
    const bothAreOnline = () =>
      eventually(async () => expect(await page.locator(badges).allTextContents()).toEqual(["online", "online"]));
    await bothAreOnline();
    await shows(card(page, "Character"), "online");
    const seen = await page.evaluateHandle((badges) => {
      const words = new Set<string | null>();
      const note = () => document.querySelectorAll(badges).forEach((badge) => words.add(badge.textContent));
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
      return words;
    }, badges);

    await second.kill();
    const listed = fixture.call<Characters>("players?search=bystander");
    const kickOfFar = fixture.call("kick", { player: far.id, reason: "By a script" });
    await operatorAction(page, "Kick", "Mid-failover");

    const { players } = await listed;
    expect(bystanders.map(({ id }) => players.find((player) => player.id === id)?.status)).toEqual([
      "online",
      expect.stringMatching(/unknown|online/),
    ]);
    await shows(page.getByRole("status"), /^Kicked near/);
    expect(await kickOfFar).toEqual({ kicked: true });
    await eventually(() => expect(near.client.disconnectCause).toMatchObject({ detail: "Mid-failover" }));
    await eventually(() => expect(far.client.disconnectCause).toMatchObject({ detail: "By a script" }));
    await shows(health(page), "Live");
    await bothAreOnline();
    expect(await seen.evaluate((words) => [...words])).not.toContain("offline");
  });
});
