// Commands that were sent and have no outcome yet. They outlast the page, so that sending one again uses the same key.

export interface Attempt {
  command: string;
  key: string;
  /** What was typed, by the field's name. */
  values: Record<string, string>;
  body: string;
  sentMs: number;
}

// A proxy may serve several clusters' consoles from one origin. Each attempt is an item, so that tabs overwrite none.
const PREFIX = `plesio-command ${new URL(".", location.href).pathname} `;

export const attempts = {
  /** Oldest first. */
  all: (): Attempt[] =>
    Object.entries<string>(localStorage)
      .filter(([name]) => name.startsWith(PREFIX))
      .map(([, json]) => JSON.parse(json) as Attempt)
      .sort((a, b) => a.sentMs - b.sentMs),
  keep: (attempt: Attempt): void => localStorage.setItem(PREFIX + attempt.key, JSON.stringify(attempt)),
  forget: (key: string): void => localStorage.removeItem(PREFIX + key),
};
