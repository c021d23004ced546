// A proxy may serve several clusters' consoles from one origin.
const TOKEN_KEY = `plesio-admin-token ${new URL(".", location.href).pathname}`;
const TIMEOUT_MS = 60_000;

/** Fires `refused` when the node rejects the admin token, or its absence. */
export const authEvents = new EventTarget();

/** The token lasts as long as the tab does. */
export const token = {
  get: (): string | null => sessionStorage.getItem(TOKEN_KEY),
  set: (value: string): void => sessionStorage.setItem(TOKEN_KEY, value),
  forget: (): void => sessionStorage.removeItem(TOKEN_KEY),
};

/** A request that has failed. It has no status if no answer came. */
export class RequestError extends Error {
  readonly status: number | undefined;

  constructor(message: string, status?: number, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

/** The node rejects a request with a 4xx. Any other failure, such as a timeout, may come after it took effect. */
export const mayHaveTakenEffect = (error: unknown): boolean =>
  !(error instanceof RequestError && error.status !== undefined && error.status >= 400 && error.status < 500);

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const withQuery = (route: string, parameters: Record<string, string>): string =>
  `${route}?${new URLSearchParams(parameters).toString()}`;

export const get = <T>(route: string, signal: AbortSignal): Promise<T> => request(route, { signal }, {});

export const post = <T>(route: string, body: string, headers: Record<string, string> = {}): Promise<T> =>
  request(route, { method: "POST", body }, { ...headers, "Content-Type": "application/json" });

async function request<T>(route: string, init: RequestInit, headers: Record<string, string>): Promise<T> {
  const secret = token.get();
  // A header holds bytes, and the node reads these as UTF-8.
  if (secret !== null) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(secret))}`;
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(init.signal ? [init.signal] : [])]);
  let response: Response;
  let text: string;
  try {
    response = await fetch(`api/${route}`, { ...init, headers, signal });
    text = await response.text();
  } catch (cause) {
    throw new RequestError("the node does not answer", undefined, { cause });
  }
  if (response.status === 401 && secret === token.get()) authEvents.dispatchEvent(new Event("refused"));
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer: unknown = isJson ? JSON.parse(text, keepingLongs) : undefined;
  // A game's refusal of a command is an outcome like any other.
  if (isJson && (response.ok || response.status === 422)) return answer as T;
  const cause = (answer as { error?: string } | undefined)?.error ?? `the answer was HTTP ${response.status}`;
  throw new RequestError(cause, response.status);
}

/** The ledger's ids and counts have 63 bits, and are written as numbers. */
function keepingLongs(_key: string, value: unknown, context?: { source?: string }): unknown {
  const isRounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isRounded ? (context?.source ?? value) : value;
}
