// One node and one browser for all tests of the console, since each takes seconds to start.
import { Client } from "@plesio/client";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";
import { startNode } from "../../client/test/live/node.js";
import { launchChromium, visit } from "../../test/browser.js";

export const TOKEN = "the-operator's-own-token-ü";

/** Short enough for a test to sit out a failover. While there is one node, no pause can cost it anything. */
const SETTINGS = [`admin.token=${TOKEN}`, "cluster.allowed-pause=3s"];

export const eventually = (expectations: () => unknown) => vi.waitFor(expectations, { timeout: 60_000, interval: 20 });
export const shows = (place: Locator | Page, text: string | RegExp) => place.getByText(text).first().waitFor();
export const button = (place: Locator | Page, name: string) => place.getByRole("button", { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export async function enterToken(page: Page, token = TOKEN): Promise<void> {
  await page.getByLabel("Admin token").fill(token);
  await button(page, "Open the console").click();
}

export async function operatorAction(page: Page, verb: string, text?: string): Promise<void> {
  await button(page, verb).click();
  const dialog = page.getByRole("dialog");
  if (text !== undefined) await dialog.getByRole("textbox").fill(text);
  await button(dialog, verb).click();
}

export class ConsoleFixture {
  private constructor(
    private readonly data: string,
    private readonly browser: Browser,
    readonly started: Awaited<ReturnType<typeof startNode>>,
  ) {}

  static async start(): Promise<ConsoleFixture> {
    const data = mkdtempSync(join(tmpdir(), "plesio-console-"));
    const [started, browser] = await Promise.all([startNode(data, ...SETTINGS), launchChromium()]);
    return new ConsoleFixture(data, browser, started);
  }

  get node() {
    return this.started.addresses;
  }

  end() {
    return Promise.all([this.browser.close(), this.started.end()]);
  }

  startSecondNode() {
    return startNode(this.data, ...SETTINGS, `cluster.join=${this.node.cluster_address}`);
  }

  async open(place = "", options: { token?: string; base?: string; window?: BrowserContextOptions } = {}) {
    const { page, faults } = await visit(
      this.browser,
      `${options.base ?? this.node.admin_url}/#/${place}`,
      options.window,
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await enterToken(page, options.token);
    return page;
  }

  async logIn(guest: string, spawnAt = { x: 250, y: 250 }, urls = [this.node.play_url]) {
    const client = new Client(urls, { guest, spawnAt });
    onTestFinished(() => client.close());
    return { client, id: String((await client.entered()).id) };
  }

  /** Calls a route as a script would. */
  async call<T>(route: string, body?: object, base = this.node.admin_url): Promise<T> {
    const response = await fetch(`${base}/api/${route}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers: {
        Authorization: `Bearer ${Buffer.from(TOKEN).toString("latin1")}`,
        "Content-Type": "application/json",
        "Idempotency-Key": crypto.randomUUID(),
      },
    });
    const text = await response.text();
    expect(response.status, text).toBe(200);
    return JSON.parse(text) as T;
  }
}
