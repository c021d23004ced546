import type { Deletions } from "../api/responses.js";
import { usePoll } from "../api/use-poll.js";
import { dateAndTime } from "../format.js";
import { Card, Empty, Table, ErrorMessage } from "../widgets.js";

export function DeletionsCard() {
  const { data, error } = usePoll<Deletions>("deletions", 2500);
  return (
    <Card title="Deleted accounts" class="bans">
      <ErrorMessage cause={error} />
      {data?.deletions.length === 0 && <Empty>No account has been deleted.</Empty>}
      {!!data?.deletions.length && (
        <Table heads={["Account", "Reason", "Deleted"]}>
          {data.deletions.map(({ character, account, reason, time_ms, source }) => (
            <tr key={character}>
              <td class="prose">
                <bdi>{account}</bdi> <code class="id">{character}</code>
              </td>
              <td class="prose">
                <bdi>{reason}</bdi>
              </td>
              <td class="faint">
                {dateAndTime(time_ms)} from {source}
              </td>
            </tr>
          ))}
        </Table>
      )}
      {data?.more && <p class="faint">These are the last {data.deletions.length} characters.</p>}
    </Card>
  );
}
