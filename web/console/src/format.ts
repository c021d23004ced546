/** A measurement, or nothing where there is no sample yet. */
export type Measurement = number | null | undefined;

const NONE = "–";
const wholes = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** Two digits, or all those before the point. */
export function number(value: Measurement): string {
  if (value === null || value === undefined) return NONE;
  return Math.abs(value) >= 10 ? wholes.format(Math.round(value)) : rounded.format(value);
}

const measure = (value: Measurement, unit: string) => (typeof value === "number" ? number(value) + unit : NONE);

export const millis = (ms: Measurement): string => measure(ms, " ms");
export const perSecond = (rate: Measurement): string => measure(rate, "/s");
export const percent = (share: Measurement): string => measure(share && share * 100, "%");
export const count = (how: number, noun: string): string => `${number(how)} ${noun}${how === 1 ? "" : "s"}`;

export function bytes(size: Measurement, suffix = ""): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, size ?? 1)) / 3));
  return measure(size && size / 1000 ** power, ` ${["B", "kB", "MB", "GB"][power] ?? ""}${suffix}`);
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

// A game may set a timer for never, which is past what a Date holds.
const dated = (format: Intl.DateTimeFormat) => (ms: number) => (Math.abs(ms) <= 8.64e15 ? format.format(ms) : NONE);

export const timeOfDay = dated(clock);
export const dateAndTime = dated(calendar);

/** `Fighter` for `arena.v1.Fighter`. */
export const shortName = (fullName: string): string => fullName.slice(fullName.lastIndexOf(".") + 1);

/** `too fast` for `too_fast`. */
export const words = (key: string): string => key.replaceAll("_", " ");
