import { useState } from "preact/hooks";
import type { Bans } from "../api/responses.js";
import { withQuery } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { dateAndTime } from "../format.js";
import { ActionButton } from "../actions/action-dialog.js";
import { unban } from "../actions/operator-actions.js";
import { Card, Empty, Pager, Table, ErrorMessage } from "../widgets.js";
import { DeletionsCard } from "./deletions.js";
import { CharacterLinks } from "./links.js";

export const BansPage = () => (
  <>
    <BansCard />
    <DeletionsCard />
  </>
);

function BansCard() {
  const [starts, turn] = useState<string[]>([]);
  const { data, error } = usePoll<Bans>(withQuery("bans", { after: starts.at(-1) ?? "" }), 2500);
  const next = data?.more ? data.bans.at(-1)?.account : undefined;
  return (
    <Card title="Bans" class="bans" tools={<Pager {...{ starts, next, turn }} words={["Previous", "Next"]} />}>
      <ErrorMessage cause={error} />
      {data?.bans.length === 0 && <Empty>No bans. An account is banned from the page of one of its players.</Empty>}
      {!!data?.bans.length && (
        <Table heads={["Account", "Characters", "Reason", "Since", ""]}>
          {data.bans.map(({ account, reason, time_ms, characters }) => (
            <tr key={account}>
              <td class="prose">
                <bdi>{account}</bdi>
              </td>
              <td class="prose">
                <CharacterLinks ids={characters.map(({ id }) => id)} names={characters} />
              </td>
              <td class="prose">
                <bdi>{reason}</bdi>
              </td>
              <td class="faint">{dateAndTime(time_ms)}</td>
              <td>
                <ActionButton action={unban(account)} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
