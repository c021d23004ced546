import type { NodeStats, Nodes } from "../api/responses.js";
import { bytes, duration, millis, number, percent } from "../format.js";
import { ActionButton } from "../actions/action-dialog.js";
import { drain } from "../actions/operator-actions.js";
import { Badge, Card, NodeName, Table } from "../widgets.js";
import { rateOf, type Activity, type History } from "./history.js";

const COLUMNS: [head: string, cell: (node: NodeStats, activity: Activity | undefined) => string][] = [
  ["Players", (node) => number(node.players_connected)],
  ["Zones", (node) => number(node.zones)],
  ["Zone load", (node) => percent(node.load)],
  ["Tick, mean", (_, activity) => millis(activity?.tick?.mean)],
  ["Tick, p99", (_, activity) => millis(activity?.tick?.p99)],
  ["Sent", (_, activity) => bytes(rateOf(activity, "sent_bytes"), "/s")],
  ["Received", (_, activity) => bytes(rateOf(activity, "received_bytes"), "/s")],
  ["CPU", (_, activity) => percent(activity?.cpu)],
  ["Heap", (node) => bytes(node.heap_bytes)],
  ["Up for", (node) => duration(node.time_ms - node.started_ms)],
  ["Version", (node) => String(node.game.version)],
];

export function NodeTable({ cluster, history, stale }: { cluster: Nodes; history: History; stale?: boolean }) {
  return (
    <Card title="Nodes" class="nodes">
      <Table heads={["Node", "Status", ...COLUMNS.map(([head]) => head), ""]}>
        {cluster.nodes.map((node) => (
          <tr key={node.address}>
            <td>
              <NodeName address={node.address} />
            </td>
            <td>
              <Badge word={stale ? "unknown" : node.status} />
            </td>
            {COLUMNS.map(([head, cell]) => (
              <td key={head} data-head={head}>
                {cell(node, history.byNode.get(node.address))}
              </td>
            ))}
            <td>
              <ActionButton
                action={drain(node.address, node.address === cluster.answered_by)}
                disabled={node.status === "draining"}
              />
            </td>
          </tr>
        ))}
        {cluster.silent.map((address) => (
          <tr key={address}>
            <td>
              <NodeName address={address} />
            </td>
            <td>
              <Badge word="silent" />
            </td>
            <td colSpan={COLUMNS.length + 1} />
          </tr>
        ))}
      </Table>
    </Card>
  );
}
