import { useState } from "preact/hooks";
import { withQuery } from "../api/request.js";
import type { GameData, RecordPage } from "../api/responses.js";
import { usePoll } from "../api/use-poll.js";
import { State } from "../entity.js";
import { number } from "../format.js";
import { CharacterLink } from "../players/links.js";
import { Card, Chips, Empty, ErrorMessage, Pager, submitting, Table, Value } from "../widgets.js";

/** The game's world-wide states and its records. */
export function DataPage() {
  const { data, error } = usePoll<GameData>("data", 1000);
  return (
    <>
      <Card title="World-wide state">
        <ErrorMessage cause={error} />
        {data?.world_states.length === 0 && <Empty>The game declares no world-wide state.</Empty>}
        {data?.world_states.map(({ kind, state }) => (
          <div key={kind}>
            <h3>{kind}</h3>
            {state === null ? <Empty>It has not been loaded.</Empty> : <State of={state} />}
          </div>
        ))}
      </Card>
      {data && <RecordsCard types={data.record_types} />}
    </>
  );
}

function RecordsCard({ types }: { types: string[] }) {
  const [choice, choose] = useState({ type: types[0], name: "", player: "", around: "", order: "highest" });
  const [starts, turn] = useState<string[]>([]);
  const { type, around, ...table } = choice;
  const from = starts.at(-1);
  const query = from === undefined ? { ...table, around } : { ...table, from };
  const { data, error } = usePoll<RecordPage>(type && withQuery(`records/${type}`, query), 2500);
  const show = submitting((field) => {
    const [name, player] = [field("name"), field("player").trim()];
    choose({ type: field("type"), name, player, around: field("around"), order: field("order") });
    turn([]);
  });

  if (types.length === 0) {
    return (
      <Card title="Records">
        <Empty>The game declares no records.</Empty>
      </Card>
    );
  }
  const next = data?.next === "" ? undefined : data?.next;
  return (
    <Card title="Records" tools={<Pager {...{ starts, next, turn }} words={["Previous", "Next"]} />}>
      <form class="tools" onSubmit={show}>
        <select name="type" aria-label="Type">
          {types.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <input name="name" aria-label="Table's name" placeholder="Table's name" />
        <input name="player" aria-label="Player's id" placeholder="or its player's id" />
        <input name="around" aria-label="Around the key" placeholder="Around the key" />
        <select name="order" aria-label="Order">
          <option value="highest">Highest first</option>
          <option value="lowest">Lowest first</option>
        </select>
        <button>Show</button>
      </form>
      <ErrorMessage cause={error} />
      {data && <p class="faint">Rows in this table: {number(data.total)}</p>}
      {!!data?.rows.length && (
        <Table heads={["Rank", "Score", "Key", "Owner", "Data", "Holds"]}>
          {data.rows.map(({ rank, score, key, owner, data: fields, stacks, items }) => (
            <tr key={key}>
              <td>{number(rank)}</td>
              <td>{score}</td>
              <td class="prose">
                <bdi>{key}</bdi>
              </td>
              <td class="prose">{owner !== null && <CharacterLink id={owner} names={data.characters} />}</td>
              <td class="prose">
                <Value of={fields} />
              </td>
              <td class="prose">
                <Chips
                  of={[
                    ...Object.entries(stacks).map(([name, count]) => `${number(count)} ${name}`),
                    ...(items > 0 ? [`items: ${items}`] : []),
                  ]}
                />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
