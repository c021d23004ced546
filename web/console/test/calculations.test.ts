import { expect, test } from "vitest";
import type { Field, NodeStats, Nodes, Zone } from "../src/api/responses.js";
import { extend, KEPT_MS, NO_HISTORY, refusalsIn } from "../src/cluster/history.js";
import { entityPauseMs } from "../src/map/area.js";
import { bodyOf } from "../src/commands/command-body.js";

function node(address: string, time_ms: number, counters = {}, counts = [0, 0, 0], started_ms = 0): NodeStats {
  const timing = { sum_ms: 0, counts };
  return {
    ...{ address, time_ms, started_ms, counters, status: "up", game: { name: "none", version: 1 }, admin_url: "" },
    ...{ zones: 0, load: 0, moves: [], players_connected: 0, cpu_ms: time_ms / 4, heap_bytes: 0 },
    timings: { tick: timing, latency: timing, round_trip: timing },
  };
}

const answer = (...nodes: NodeStats[]): Nodes => ({ answered_by: "a", silent: [], bounds_ms: [10, 20], nodes });

test("rates and percentiles are of the last interval alone, over all nodes", () => {
  const first = extend(NO_HISTORY, answer(node("a", 1000, { handoffs: 100 }, [0, 0, 900]), node("b", 1000)), 0);
  const a = node("a", 3000, { handoffs: 110 }, [80, 0, 900]);
  const b = node("b", 2000, { handoffs: 1, refusal_too_fast: 3 }, [0, 20, 0]);
  const history = extend(first, answer(a, b), 2000);
  expect(history.samples.at(-1)?.activity).toMatchObject({
    rates: { handoffs: 6, refusal_too_fast: 3 },
    cpu: 0.5,
    latency: { p50: 6.25, p99: 19.5 },
  });
  expect(history.byNode.get("a")?.rates).toEqual({ handoffs: 5 });
  expect(refusalsIn(history)).toEqual([{ reason: "too_fast", counter: "refusal_too_fast" }]);
});

test("a restart or a long pause leaves a gap, and old samples are dropped", () => {
  const first = extend(NO_HISTORY, answer(node("a", 1000, { moves: 5 })), 0);
  const restarted = answer(node("a", 3000, { moves: 9 }, undefined, 2000));
  expect(extend(first, restarted, 2000).samples).toEqual([{ atMs: 0 }, { atMs: 2000 }]);
  const later = answer(node("a", KEPT_MS, { moves: 9 }));
  expect(extend(first, later, KEPT_MS + 1).samples).toEqual([{ atMs: KEPT_MS + 1 }]);
});

test("entities are not asked for in a wide or a crowded view, and less often in a crowded zone", () => {
  const zone = (players: number): Zone[] => [
    { column: 0, row: 0, node: "a", players, npcs: 0, load: 0, stalled: false },
  ];
  const view = (side: number) => ({ x0: 0, y0: 0, x1: side, y1: side });
  expect(entityPauseMs(view(300), zone(50), 100)).toBe(1000);
  expect(entityPauseMs(view(301), zone(50), 100)).toBeUndefined();
  expect(entityPauseMs(view(100), zone(10_000), 100)).toBeUndefined();
  expect(entityPauseMs(view(40), zone(10_000), 100)).toBe(10_000);
});

test("a command's body keeps long ids whole, and names a field that is not JSON", () => {
  const field = (name: string, type: string, repeated = false): Field => ({ name, type, repeated, values: [] });
  const fields = [field("to", "fixed64", true), field("note", "string"), field("gold", "uint32"), field("now", "bool")];
  const typed: Record<string, string> = { to: "[9007199254740993]", note: 'a "b"', gold: " ", now: "true" };
  expect(bodyOf(fields, ({ name }) => typed[name] ?? "")).toBe(
    '{"to":[9007199254740993],"note":"a \\"b\\"","now":true}',
  );
  expect(() => bodyOf(fields, () => '1,"gold":5')).toThrow("the field to is not JSON");
});
