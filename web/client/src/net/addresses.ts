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

/** Where a client may connect, starting with the present address. */
export class Addresses {
  private constructor(
    readonly present: string,
    private readonly others: readonly string[],
    /** Those that the game has given. */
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

  /** The game's own come second, since suggestions that this client cannot reach may each take seconds to fail. */
  suggesting(urls: readonly string[]): Addresses {
    const safe = this.safeOf(urls);
    const others = new Set([...safe.slice(0, 1), ...this.others.filter((url) => this.own.includes(url)), ...safe]);
    others.delete(this.present);
    return this.before(others);
  }

  /** With these after all others. */
  adding(urls: readonly string[]): Addresses {
    const others = new Set([...this.others, ...this.safeOf(urls)]);
    others.delete(this.present);
    return new Addresses(this.present, [...others], this.own);
  }

  /** A ticket must not leave TLS, nor may a distant server point a client at its own machine. */
  safeOf(urls: readonly string[]): string[] {
    const here = new URL(this.present);
    const isSafe = (url: URL) =>
      (url.protocol === "wss:" || here.protocol === "ws:") && (isLocal(here) || !isLocal(url));
    return urls
      .flatMap((url) => parse(url) ?? [])
      .filter(isSafe)
      .slice(0, MAX_SUGGESTIONS)
      .map((url) => url.href);
  }

  /** The present address comes last: behind a load balancer, it leads to the other nodes too. */
  private before(others: Iterable<string>): Addresses {
    const order = [...others, this.present];
    return new Addresses(order[0] ?? this.present, order.slice(1), this.own);
  }
}
