import type { Client } from "@plesio/client";
import type { SimulatedNetwork } from "./simulated-network.js";

const SAMPLE_MS = 250;
/** Rates are over this many samples. */
const WINDOW = 8;
export const HISTORY = 80;

/** The network statistics of the Sync panel. */
export class NetStats {
  corrections = 0;
  rollbacks = 0;
  private motions = 0;
  private readonly samples: { atMs: number; pingMs: number; motions: number; bytes: number }[] = [];

  constructor(
    private readonly client: Client,
    private readonly network: SimulatedNetwork,
  ) {
    client.on("sent", () => this.motions++);
    client.on("led", () => this.motions++);
    client.on("corrected", () => this.corrections++);
    client.on("verdict", ({ isImportant, isPredicted, status }) => {
      if (isImportant && isPredicted && status === "refused") this.rollbacks++;
    });
  }

  get pings(): number[] {
    return this.samples.map(({ pingMs }) => pingMs);
  }

  perSecond(count: "motions" | "bytes"): number {
    const [first, last] = [this.samples.at(-WINDOW - 1) ?? this.samples[0], this.samples.at(-1)];
    return first && last && last !== first ? (1000 * (last[count] - first[count])) / (last.atMs - first.atMs) : 0;
  }

  frame(): void {
    const atMs = performance.now();
    if (atMs - (this.samples.at(-1)?.atMs ?? -Infinity) < SAMPLE_MS) return;
    this.samples.push({ atMs, pingMs: this.client.pingMs, motions: this.motions, bytes: this.network.bytesDown });
    if (this.samples.length > HISTORY) this.samples.shift();
  }
}
