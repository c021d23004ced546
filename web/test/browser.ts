// Real Chromium, for the tests of the pages.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";

/** Long, because a wait ends with its condition, and the machine may be busy. */
const WAIT_MS = 60_000;

/** A test that needs it is skipped if this is undefined. `./plesio test` says so, and fails in CI. */
export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((file) => existsSync(file));

export async function launchChromium(): Promise<Browser> {
  if (CHROMIUM === undefined) throw new Error("there is no chromium on PATH (on Debian: apt install chromium)");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

export interface Visit {
  readonly page: Page;
  /** Uncaught errors, dialogs, and whatever the content security policy has blocked. A good page leaves it empty. */
  readonly faults: readonly string[];
}

/** Opens an address in a window with a storage of its own. `page.close()` closes that too. */
export async function visit(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Visit> {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.setDefaultTimeout(WAIT_MS);
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.goto(url);
  return { page, faults };
}
