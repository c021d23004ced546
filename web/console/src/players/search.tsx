import { useEffect, useState } from "preact/hooks";
import type { Characters } from "../api/responses.js";
import { withQuery } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { linkTo } from "../route.js";
import { Badge, Card, Empty, ErrorMessage } from "../widgets.js";
import { PlayerView } from "./player.js";

const TYPING_MS = 200;

/** Finds characters in the store, and shows the one that is chosen. */
export function PlayersPage({ id }: { id?: string }) {
  const [typed, setTyped] = useState("");
  const [search, setSearch] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSearch(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data, error, stale } = usePoll<Characters>(withQuery("players", { search }), 2000, "players");

  return (
    <div class={`split players ${id ? "chosen" : ""}`}>
      <Card title="Players" class="finder">
        <input
          type="search"
          aria-label="Search"
          placeholder="Name, id or account"
          maxLength={300}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <ErrorMessage cause={error} />
        <ul>
          {data?.players.map((player) => (
            <li key={player.id}>
              <a href={linkTo("players", player.id)} aria-current={player.id === id}>
                <span>
                  <bdi>{player.name}</bdi> <bdi class="faint">{player.account}</bdi>
                </span>
                <Badge word={player.ban !== null ? "banned" : stale ? "unknown" : player.status} />
              </a>
            </li>
          ))}
        </ul>
        {data?.players.length === 0 && <Empty>No character was found.</Empty>}
        {data?.more && <p class="faint">These are the first {data.players.length}. Type to find others.</p>}
      </Card>
      {id ? (
        <PlayerView key={id} id={id} />
      ) : (
        <Empty>Choose a player to see its connection, commands and ledger.</Empty>
      )}
    </div>
  );
}
