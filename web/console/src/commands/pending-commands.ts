// Commands that were sent and have no outcome yet. They are kept in localStorage, so that a retry after a reload uses
// the same idempotency key.

export interface PendingCommand {
  command: string;
  key: string;
  /** What was typed, by the field's name. */
  values: Record<string, string>;
  body: string;
  sentMs: number;
}

// A proxy may serve several clusters' consoles from one origin. Each command has its own item, so that tabs do not
// overwrite each other's.
const PREFIX = `plesio-command ${new URL(".", location.href).pathname} `;

export const pendingCommands = {
  /** Oldest first. */
  all: (): PendingCommand[] =>
    Object.entries<string>(localStorage)
      .filter(([name]) => name.startsWith(PREFIX))
      .map(([, json]) => JSON.parse(json) as PendingCommand)
      .sort((a, b) => a.sentMs - b.sentMs),
  keep: (attempt: PendingCommand): void => localStorage.setItem(PREFIX + attempt.key, JSON.stringify(attempt)),
  forget: (key: string): void => localStorage.removeItem(PREFIX + key),
};
