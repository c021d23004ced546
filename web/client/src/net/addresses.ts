const MAX_SUGGESTIONS = 8;

function parse(url: string): URL | undefined {
  try {
    const parsed = new URL(url);
    return parsed.protocol === "ws:" || parsed.protocol === "wss:" ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** The parser has already put every spelling of an IP address into its usual form. */
const isLocal = (url: URL): boolean =>
  /^((.*\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:(7f..:[\da-f]+|0:0)\])$/.test(url.hostname);

/** The addresses that a client may connect to, in order, starting with the current one. */
export class Addresses {
  private constructor(
    readonly current: string,
    private readonly others: readonly string[],
    /** The addresses that the game has given. */
    private readonly own: readonly string[],
  ) {}

  static of(urls: string | readonly string[]): Addresses {
    const own = [urls].flat().map((url) => {
      const parsed = parse(url);
      if (!parsed) throw new TypeError(`expected an address like ws://127.0.0.1:7777/play, but got ${url}`);
      return parsed.href;
    });
    const [first, ...others] = own;
    if (first === undefined) throw new TypeError("there is no address to connect to");
    return new Addresses(first, others, own);
  }

  get count(): number {
    return this.others.length + 1;
  }

  next(): Addresses {
    return this.before(this.others);
  }

  /**
   * Adds a server's suggestions. The game's addresses follow the first, since each unreachable one may take seconds.
   */
  withSuggestions(urls: readonly string[]): Addresses {
    const safe = this.filterSafe(urls);
    const others = new Set([...safe.slice(0, 1), ...this.others.filter((url) => this.own.includes(url)), ...safe]);
    others.delete(this.current);
    return this.before(others);
  }

  /** Appends these addresses. */
  withFallbacks(urls: readonly string[]): Addresses {
    const others = new Set([...this.others, ...this.filterSafe(urls)]);
    others.delete(this.current);
    return new Addresses(this.current, [...others], this.own);
  }

  /**
   * Filters suggestions: a ticket must not leave TLS, and a remote server must not point a client at its own machine.
   */
  filterSafe(urls: readonly string[]): string[] {
    const here = new URL(this.current);
    const isSafe = (url: URL) =>
      (url.protocol === "wss:" || here.protocol === "ws:") && (isLocal(here) || !isLocal(url));
    return urls
      .flatMap((url) => parse(url) ?? [])
      .filter(isSafe)
      .slice(0, MAX_SUGGESTIONS)
      .map((url) => url.href);
  }

  /** Puts these first. The current address stays as the last: behind a load balancer, it reaches other nodes too. */
  private before(others: Iterable<string>): Addresses {
    const order = [...others, this.current];
    return new Addresses(order[0] ?? this.current, order.slice(1), this.own);
  }
}
