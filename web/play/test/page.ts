// What a person sees and does on the page.
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

export const WAIT_MS = 60_000;

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const rowOf = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
// Not by role, which would miss the log while a phone hides it behind a panel.
export const lineOf = (page: Page, text: string) => page.locator("[role=log] p", { hasText: text });
export const until = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: WAIT_MS });

export const healthOf = async (within: Locator) =>
  Number(await within.getByRole("meter").first().getAttribute("aria-valuenow"));
export const gapTo = async (page: Page, name: string) =>
  parseInt(await rowOf(page, name).locator(".distance").innerText());
export const reading = async (page: Page, name: string) =>
  Number(await page.locator(`dd[aria-label="${name}"]`).innerText());

export async function show(page: Page, panel: string): Promise<void> {
  const tab = button(page.getByRole("navigation"), panel);
  if ((await tab.getAttribute("aria-pressed")) === "true") return;
  await tab.click();
  await page.locator(`.hud[data-open=${panel}]`).waitFor({ state: "attached" });
}

/** Clicks the chat's audience button, which cycles through the audiences, until it shows this one. */
export async function chooseAudience(page: Page, audience: "Nearby" | "Party"): Promise<void> {
  const toggle = page.locator("button.audience");
  for (let shown = await toggle.textContent(); shown !== audience; shown = await toggle.textContent()) {
    await toggle.click();
    await until(() => toggle.textContent()).not.toBe(shown);
  }
}

export async function say(page: Page, text: string): Promise<void> {
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
}

export async function hold(page: Page, key: string, waitForEnd: () => Promise<unknown>): Promise<void> {
  await page.keyboard.down(key);
  await waitForEnd();
  await page.keyboard.up(key);
}

/** Waits until a line is in the log and reads so. An own line does only once it has gone through. */
export const expectLine = (page: Page, part: string, whole: string) =>
  until(() => lineOf(page, part).allTextContents()).toEqual([whole]);

/** Whether a finger on the middle of each would touch it, and nothing that lies over it. */
export const areUncovered = (elements: Locator) =>
  elements.evaluateAll((all) =>
    all.map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }),
  );
