import type { NodeStats, Nodes } from "../api/responses.js";
import { bytes, millis, number, words } from "../format.js";
import { WorldMap } from "../map/world-map.js";
import { nodeColour, reasonColour } from "./colours.js";
import { rateOf, refusalsIn, type History, type Distribution } from "./history.js";
import { MoveTable } from "./moves.js";
import { NodeTable } from "./nodes.js";
import { Plot, type Line } from "./plot.js";

const LATENCY: Line[] = [
  { name: "in the cluster, p50", colour: "#4cb8f5", read: (activity) => activity.latency?.p50 },
  { name: "p99", colour: "#f7b955", read: (activity) => activity.latency?.p99 },
  { name: "ping, p50", colour: "#8794a8", read: (activity) => activity.roundTrip?.p50 },
];

const HANDOFFS: Line[] = [
  { name: "between zones", colour: "#4fd6a4", read: (activity) => rateOf(activity, "handoffs") },
];

export function Overview(props: { cluster: Nodes; history: History; stale?: boolean; entity?: string }) {
  const { cluster, history, stale, entity } = props;
  // In the table's order, whichever is drawn first.
  for (const node of cluster.nodes) nodeColour(node.address);
  const now = history.samples.at(-1)?.activity;
  const total = (read: (node: NodeStats) => number) => number(cluster.nodes.reduce((sum, node) => sum + read(node), 0));
  const refusals = refusalsIn(history).map(({ reason, counter }): Line => ({
    name: words(reason),
    colour: reasonColour(reason),
    read: (activity) => rateOf(activity, counter),
  }));
  // The histograms cannot tell how far beyond their last bound a sample was.
  const p99 = (distribution?: Distribution) =>
    (distribution && distribution.p99 === cluster.bounds_ms.at(-1) ? "≥ " : "") + millis(distribution?.p99);
  const headlines = {
    Players: total((node) => node.players_connected),
    "Zones awake": total((node) => node.zones),
    "Latency, p99": p99(now?.latency),
    "Tick, p99": p99(now?.tick),
    "Moves a second": number(rateOf(now, "moves")),
    "Sent to clients": bytes(rateOf(now, "sent_bytes"), "/s"),
  };
  return (
    <div class="overview">
      <dl class="headlines">
        {Object.entries(headlines).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <WorldMap selected={entity} />
      <div class="plots">
        <Plot title="Latency" unit="ms" history={history} lines={LATENCY} />
        <Plot title="Refusals" unit="a second" history={history} lines={refusals} otherwise="Nothing was refused" />
        <Plot title="Hand-offs" unit="a second" history={history} lines={HANDOFFS} />
      </div>
      <NodeTable {...{ cluster, history, stale }} />
      <MoveTable cluster={cluster} />
    </div>
  );
}
