import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";

interface Entry {
  readonly route: number;
  readonly sender?: bigint;
  readonly payload: Uint8Array;
}

/** A ring buffer of the latest entries of a sequence that is numbered from zero. */
class Ring {
  oldest = 0;
  readonly entries: Entry[] = [];

  constructor(private readonly capacity: number) {}

  add(entry: Entry): void {
    if (this.entries.push(entry) <= this.capacity) return;
    this.entries.shift();
    this.oldest++;
  }
}

/**
 * The latest minor messages of one connection. The server keeps a copy, and challenges the client for digests of it.
 */
export class ChallengeCaches {
  // A challenge covers up to 32 entries. The sent cache is larger, for messages sent while a challenge is in flight.
  private readonly rings = new Map([
    [wire.Cache.SENT, new Ring(256)],
    [wire.Cache.RECEIVED, new Ring(32)],
  ]);
  private minorRoutes = new Set<number>();
  private key?: Uint8Array;

  sent(send: wire.Send): void {
    this.add(wire.Cache.SENT, send);
  }

  /** Caches the messages of a packet from the server. Call this after answering the packet's ping. */
  read({ welcome, entered, notices }: wire.ServerFrame): void {
    if (welcome) this.minorRoutes = new Set(welcome.routes.filter((route) => !route.important).map(({ id }) => id));
    if (entered) this.key = entered.cacheKey;
    for (const { kind } of notices) if (kind.case === "delivery") this.add(wire.Cache.RECEIVED, kind.value);
  }

  answer({ resync, challenge }: wire.Ping): { digest: Uint8Array } | { forgotten: true } | undefined {
    if (resync) this.replace(resync);
    if (!challenge || !this.key?.length) return undefined;
    // This client has no peers, so its cache of messages from peers is empty.
    const { oldest, entries } = this.rings.get(challenge.cache) ?? new Ring(0);
    const start = Number(challenge.first) - oldest;
    if (start < 0) return { forgotten: true };
    const mac = hmac.create(sha256, this.key).update(eightBytesEach(challenge.nonce));
    for (const { route, sender = 0n, payload } of entries.slice(start, start + challenge.count)) {
      mac.update(eightBytesEach(BigInt(route), sender, BigInt(payload.length))).update(payload);
    }
    return { digest: mac.digest() };
  }

  private add(cache: wire.Cache, entry: Entry): void {
    if (this.minorRoutes.has(entry.route)) this.rings.get(cache)?.add(entry);
  }

  private replace(resync: wire.Resync): void {
    const ring = this.rings.get(resync.cache);
    if (!ring) return;
    resync.entries.forEach((entry, index) => {
      const at = Number(resync.first) + index - ring.oldest;
      if (ring.entries[at]) ring.entries[at] = entry;
    });
  }
}

function eightBytesEach(...numbers: bigint[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(8 * numbers.length));
  numbers.forEach((number, index) => view.setBigUint64(8 * index, number));
  return new Uint8Array(view.buffer);
}
