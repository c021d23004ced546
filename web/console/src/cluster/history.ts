// Turns the nodes' running totals into rates and percentiles over time.
import type { NodeStats, Nodes, Timing } from "../api/responses.js";

export const KEPT_MS = 300_000;

/** An average over longer than this would hide what happened, as after the tab was hidden. */
const GAP_MS = 20_000;

/** An average over less than this is noise, as when an operator action has just refreshed the page. */
const MIN_INTERVAL_MS = 1000;
const REFUSAL = "refusal_";

/** What a node, or the cluster, did between two answers. */
export interface Activity {
  /** Each counter's events in a second. */
  rates: Record<string, number>;
  /** In cores. */
  cpu: number;
  tick: Distribution | undefined;
  latency: Distribution | undefined;
  roundTrip: Distribution | undefined;
}

/** In milliseconds. */
export interface Distribution {
  mean: number;
  p50: number;
  p99: number;
}

export interface History {
  last?: { answer: Nodes; atMs: number };
  /** The activity of the last interval. A node that has just started, or was silent, has none. */
  byNode: ReadonlyMap<string, Activity>;
  /** The whole cluster's activity, oldest first. A sample without activity is a gap. */
  samples: readonly { atMs: number; activity?: Activity }[];
}

export const NO_HISTORY: History = { byNode: new Map(), samples: [] };

type Interval = readonly [before: NodeStats, after: NodeStats];

export function extend(history: History, answer: Nodes, atMs: number): History {
  const { last } = history;
  if (last && Math.abs(atMs - last.atMs) < MIN_INTERVAL_MS) return history;
  const earlier = last && atMs - last.atMs <= GAP_MS ? last.answer.nodes : [];
  const intervals = answer.nodes.flatMap((after): Interval[] => {
    const before = earlier.find((node) => node.address === after.address && node.started_ms === after.started_ms);
    return before && before.time_ms < after.time_ms ? [[before, after]] : [];
  });
  const activity = intervals.length > 0 ? activityOf(intervals, answer.bounds_ms) : undefined;
  const kept = history.samples.filter((sample) => sample.atMs >= atMs - KEPT_MS && sample.atMs < atMs);
  return {
    last: { answer, atMs },
    byNode: new Map(intervals.map((interval) => [interval[1].address, activityOf([interval], answer.bounds_ms)])),
    samples: [...kept, { atMs, activity }],
  };
}

/** The reasons for which anything was refused in the kept time, with their counters. */
export function refusalsIn({ samples }: History): { reason: string; counter: string }[] {
  const counters = new Set(samples.flatMap((sample) => Object.keys(sample.activity?.rates ?? {})));
  return [...counters]
    .filter((counter) => counter.startsWith(REFUSAL))
    .sort()
    .map((counter) => ({ reason: counter.slice(REFUSAL.length), counter }));
}

/** Zero if nothing was counted, and undefined if nothing was measured. */
export const rateOf = (activity: Activity | undefined, counter: string): number | undefined =>
  activity && (activity.rates[counter] ?? 0);

function activityOf(intervals: Interval[], boundsMs: number[]): Activity {
  const rates: Record<string, number> = {};
  let cpu = 0;
  for (const [before, after] of intervals) {
    const spanMs = after.time_ms - before.time_ms;
    cpu += (after.cpu_ms - before.cpu_ms) / spanMs;
    for (const [counter, total] of Object.entries(after.counters)) {
      const events = total - (before.counters[counter] ?? 0);
      if (events > 0) rates[counter] = (rates[counter] ?? 0) + (1000 * events) / spanMs;
    }
  }
  const distribution = (name: keyof NodeStats["timings"]) => {
    const gain = (read: (timing: Timing) => number) =>
      intervals.reduce((sum, [before, after]) => sum + read(after.timings[name]) - read(before.timings[name]), 0);
    const counts = [...boundsMs, Infinity].map((_, bucket) => gain((timing) => timing.counts[bucket] ?? 0));
    const samples = counts.reduce((sum, count) => sum + count);
    if (samples === 0) return undefined;
    const at = (share: number) => valueAt(share * samples, counts, boundsMs);
    return { mean: gain((timing) => timing.sum_ms) / samples, p50: at(0.5), p99: at(0.99) };
  };
  return {
    rates,
    cpu,
    tick: distribution("tick"),
    latency: distribution("latency"),
    roundTrip: distribution("round_trip"),
  };
}

/** Takes a bucket's samples to be evenly spread, and those above all bounds to lie on the last. */
function valueAt(rank: number, counts: number[], boundsMs: number[]): number {
  let lower = 0;
  for (const [bucket, upper] of boundsMs.entries()) {
    const count = counts[bucket] ?? 0;
    if (rank <= count) return lower + ((upper - lower) * rank) / count;
    rank -= count;
    lower = upper;
  }
  return lower;
}
