import type { Nodes, ZoneMove } from "../api/responses.js";
import { percent, timeOfDay } from "../format.js";
import { Card, Empty, NodeName, Table } from "../widgets.js";

const SHOWN = 20;

const REASONS: Record<ZoneMove["reason"], string> = {
  load: "Its node was too busy",
  count: "Its node had too many zones",
  neighbours: "To join its neighbours",
  drain: "Its node was stopping",
};

/** The latest moves of zones between nodes. Each node lists those that it decided, while it was the oldest. */
export function MoveTable({ cluster }: { cluster: Nodes }) {
  const moves = cluster.nodes
    .flatMap((node) => node.moves)
    .sort((one, other) => other.time_ms - one.time_ms)
    .slice(0, SHOWN);
  if (cluster.nodes.length < 2 && moves.length === 0) return null;
  return (
    <Card title="Zone moves" class="moves">
      {moves.length === 0 ? (
        <Empty>No zone has moved to another node</Empty>
      ) : (
        <Table heads={["Time", "World", "Zone", "Load", "From", "To", "Why"]}>
          {moves.map((move, index) => (
            <tr key={index}>
              <td>{timeOfDay(move.time_ms)}</td>
              <td>
                <bdi>{move.world}</bdi>
              </td>
              <td>{`${move.column}, ${move.row}`}</td>
              <td>{percent(move.load)}</td>
              <td>
                <NodeName address={move.from} />
              </td>
              <td>
                <NodeName address={move.to} />
              </td>
              <td>{REASONS[move.reason]}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
