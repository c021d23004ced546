import { useState } from "preact/hooks";
import type { ClientCommand, Player } from "../api/responses.js";
import { usePoll } from "../api/use-poll.js";
import { EntityFacts } from "../entity.js";
import { dateAndTime, duration, millis, shortName, timeOfDay, words } from "../format.js";
import { ActionButton } from "../actions/action-dialog.js";
import { ban, deleteAccount, kick, unban } from "../actions/operator-actions.js";
import { linkTo } from "../route.js";
import { Badge, Card, Chips, Empty, Fact, Facts, NodeName, Table, ErrorMessage, Value } from "../widgets.js";
import { LedgerCard } from "./ledger.js";
import { CharacterLinks } from "./links.js";

const NOT_KNOWN = "Not known just now.";

export function PlayerView({ id }: { id: string }) {
  const { data, error, stale } = usePoll<Player>(`players/${id}`, 1000);
  const player: Player | undefined = data && stale ? { ...data, status: "unknown" } : data;
  return (
    <div class="player">
      <a class="back" href={linkTo("players")}>
        ‹ All players
      </a>
      <ErrorMessage cause={error} />
      {player && (
        <>
          <Identity player={player} />
          <div class="columns">
            <div class="stack">
              <ConnectionCard player={player} />
              <ListsCard player={player} />
            </div>
            <Card title="Entity">
              {player.entity ? (
                <EntityFacts entity={player.entity} names={player.characters} />
              ) : (
                <Empty>{player.status === "offline" ? "Not in the world." : NOT_KNOWN}</Empty>
              )}
            </Card>
          </div>
          {player.connection && <RecentCommandsCard commands={player.connection.commands} />}
          <LedgerCard id={id} />
        </>
      )}
    </div>
  );
}

function Identity({ player }: { player: Player }) {
  return (
    <section class="card identity" aria-label="Character">
      <header>
        <h2>
          <bdi>{player.name}</bdi>
        </h2>
        <Badge word={player.status} />
        {player.ban !== null && <Badge word="banned" />}
        <span class="tools">
          {player.entity && (
            <a class="button" href={linkTo("overview", player.id)}>
              Show on the map
            </a>
          )}
          <ActionButton action={kick(player)} disabled={player.status === "offline"} />
          <ActionButton action={player.ban === null ? ban(player.account) : unban(player.account)} />
          <ActionButton action={deleteAccount(player)} />
        </span>
      </header>
      <p class="message faint">
        <code class="id">{player.id}</code>
        <bdi>{player.account}</bdi>
        <span>created {dateAndTime(player.created_ms)}</span>
      </p>
      {player.ban !== null && (
        <p>
          Banned for: <bdi>{player.ban}</bdi>
        </p>
      )}
    </section>
  );
}

const ConnectionCard = ({ player: { connection, status } }: { player: Player }) => (
  <Card title="Connection">
    {connection ? (
      <Facts>
        <Fact name="Ping">{millis(connection.ping_ms)}</Fact>
        <Fact name="Clock offset">{millis(connection.offset_ms)}</Fact>
        <Fact name="Offset drift">
          <Drift key={connection.since_ms} offsetMs={connection.offset_ms} />
        </Fact>
        <Fact name="From">{connection.address}</Fact>
        <Fact name="Through">
          <NodeName address={connection.node} />
        </Fact>
        <Fact name="Since">{dateAndTime(connection.since_ms)}</Fact>
      </Facts>
    ) : (
      <Empty>{status === "offline" || status === "lingering" ? "Not connected." : NOT_KNOWN}</Empty>
    )}
  </Card>
);

/** A client's clock starts where it likes, so it is the change of the offset that shows a fast or a slow one. */
function Drift({ offsetMs }: { offsetMs: number }) {
  const [first] = useState({ offsetMs, atMs: Date.now() });
  return (
    <>
      {millis(offsetMs - first.offsetMs)} <span class="faint">in {duration(Date.now() - first.atMs)}</span>
    </>
  );
}

const ListsCard = ({ player: { lists, characters } }: { player: Player }) =>
  lists && (
    <Card title="Lists">
      <Facts>
        <Fact name="Local zones">
          <Chips of={lists.local.map(({ column, row }) => `${column}, ${row}`)} />
        </Fact>
        <Fact name="Remote players">
          <CharacterLinks ids={lists.remote} names={characters} />
        </Fact>
        <Fact name="Global channels">
          <Chips of={lists.global} />
        </Fact>
        <Fact name="Groups">
          <Chips of={lists.groups.map(({ kind, name }) => `${shortName(kind)} ${name}`)} />
        </Fact>
      </Facts>
    </Card>
  );

const isRoutine = ({ type, verdict }: ClientCommand) =>
  type === "move" && (verdict === "accepted" || verdict === "pending");

/** A timeout is reported as a refusal, but the command may have taken effect. */
const verdictOf = ({ verdict, refusal }: ClientCommand) => (refusal === "timed_out" ? "unknown" : verdict);

function RecentCommandsCard({ commands }: { commands: ClientCommand[] }) {
  const [showsAll, setShowsAll] = useState(true);
  const shown = commands.filter((command) => showsAll || !isRoutine(command)).reverse();
  const filter = (
    <label class="check">
      <input type="checkbox" checked={showsAll} onChange={(event) => setShowsAll(event.currentTarget.checked)} />
      Accepted moves
    </label>
  );
  return (
    <Card title="Recent commands" class="log" tools={filter}>
      {shown.length === 0 ? (
        <Empty>None yet. They are recorded from the moment that you open a player.</Empty>
      ) : (
        <Table heads={["Time", "Command", "Verdict", "Content"]}>
          {shown.map((command, index) => (
            <tr key={index}>
              <td class="faint">{timeOfDay(command.time_ms)}</td>
              <td title={`${command.type}, number ${command.number}`}>{shortName(command.type)}</td>
              <td>
                <Badge word={verdictOf(command)} />{" "}
                <bdi>{[command.refusal && words(command.refusal), command.reason].filter(Boolean).join(": ")}</bdi>
              </td>
              <td class="prose">{command.content === null ? "unreadable" : <Value of={command.content} />}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
