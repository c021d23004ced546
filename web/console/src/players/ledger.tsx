import { useState } from "preact/hooks";
import type { Ledger, Step } from "../api/responses.js";
import { withQuery } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { dateAndTime, shortName } from "../format.js";
import { Card, Chips, Empty, Fact, Facts, Pager, Table, ErrorMessage } from "../widgets.js";
import { CharacterLink } from "./links.js";

export function LedgerCard({ id }: { id: string }) {
  const [starts, turn] = useState<string[]>([]);
  const before = starts.at(-1);
  const { data, error } = usePoll<Ledger>(withQuery(`players/${id}/ledger`, before ? { before } : {}), 2500);
  const next = data?.more ? data.transactions[0]?.id.toString() : undefined;
  return (
    <Card title="Ledger" class="log" tools={<Pager {...{ starts, next, turn }} words={["Newer", "Older"]} />}>
      <ErrorMessage cause={error} />
      {data && (
        <Facts>
          <Fact name="Holds">
            <Chips
              of={[
                ...Object.entries(data.stacks).map(([name, count]) => `${count.toLocaleString("en")} ${name}`),
                ...data.items.map((item) => `${shortName(item.type)} #${item.id}`),
              ]}
            />
          </Fact>
        </Facts>
      )}
      {data?.transactions.length === 0 && <Empty>No transactions.</Empty>}
      {!!data?.transactions.length && (
        <Table heads={["Time", "Transaction", "Steps"]}>
          {data.transactions.toReversed().map((transaction) => (
            <tr key={transaction.id}>
              <td class="faint">{dateAndTime(Date.parse(transaction.time))}</td>
              <td class="prose">
                <span class="faint">#{transaction.id}</span> <bdi>{transaction.reason}</bdi>
              </td>
              <td class="prose">
                {transaction.steps.map((step, index) => (
                  <StepLine key={index} step={step} ledger={data} />
                ))}
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

/** A step as a gain or a loss of the holder, if it is either. */
function StepLine({ step: { from, to, name, count, item }, ledger }: { step: Step; ledger: Ledger }) {
  const what = item === null ? `${count.toLocaleString("en")} ${name}` : `${shortName(name)} #${item}`;
  const party = (holder: string) => {
    const id = /^character:(\d+)$/.exec(holder)?.[1];
    return id === undefined ? <bdi>{holder}</bdi> : <CharacterLink id={id} names={ledger.characters} />;
  };
  const source = from === null ? "minted" : <>from {party(from)}</>;
  const sink = to === null ? "burnt" : <>to {party(to)}</>;
  const [tone, sign, way] =
    to === ledger.holder
      ? ["gain", "+", source]
      : from === ledger.holder
        ? ["loss", "−", sink]
        : ["", "", [source, ", ", sink]];
  return (
    <div>
      <bdi class={tone}>{sign + what}</bdi> <span class="faint">{way}</span>
    </div>
  );
}
