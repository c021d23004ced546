import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Nodes } from "./api/answers.js";
import { door, token } from "./api/request.js";
import { usePoll } from "./api/use-poll.js";
import { extend, NO_HISTORY } from "./cluster/history.js";
import { Overview } from "./cluster/overview.js";
import icon from "./icon.svg";
import { CommandsPage } from "./orders/commands.js";
import { OrderButton, OrderDesk } from "./orders/desk.js";
import { announce } from "./orders/orders.js";
import { BansPage } from "./players/bans.js";
import { PlayersPage } from "./players/search.js";
import { linkTo, useRoute } from "./route.js";
import { submitting, Trouble } from "./widgets.js";

const PAGES = [
  ["overview", "Overview"],
  ["players", "Players"],
  ["bans", "Bans"],
  ["commands", "Commands"],
] as const;

/** The console, or the question for the token while the node refuses it. */
export function App() {
  const [lock, setLock] = useState<{ cause?: string }>();
  useLayoutEffect(() => {
    const refused = () => {
      setLock({ cause: token.get() === null ? undefined : "the node did not take that token" });
      token.forget();
    };
    door.addEventListener("refused", refused);
    return () => door.removeEventListener("refused", refused);
  }, []);

  if (!lock) {
    return (
      <OrderDesk>
        <Console />
      </OrderDesk>
    );
  }
  const unlock = submitting((field) => {
    token.set(field("token").trim());
    setLock(undefined);
  });
  return (
    <form class="card gate" onSubmit={unlock}>
      <Brand />
      <label>
        Admin token
        <input name="token" type="password" autocomplete="current-password" required autofocus />
      </label>
      <p class="faint">
        The value of <code>admin.token</code>. It is kept until this tab closes.
      </p>
      <Trouble cause={lock.cause} />
      <button class="primary">Open the console</button>
    </form>
  );
}

const Brand = () => (
  <h1 class="brand">
    <img src={icon} alt="" />
    Plesio <span class="faint">console</span>
  </h1>
);

function Console() {
  const route = useRoute();
  // Asked on every page, so that the plots have no gap after a look at a player.
  const { data: cluster, error } = usePoll<Nodes>("nodes", 2000);
  const past = useRef(NO_HISTORY);
  const history = useMemo(
    () => (past.current = cluster ? extend(past.current, cluster, Date.now()) : NO_HISTORY),
    [cluster],
  );
  const game = cluster?.nodes.find((node) => node.address === cluster.answered_by)?.game;

  return (
    <>
      <header class="top">
        <Brand />
        <nav>
          {PAGES.map(([page, name]) => (
            <a key={page} href={linkTo(page)} aria-current={page === route.page ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <span class={`pulse ${error === undefined ? "" : "lost"}`}>
          {game && `${game.name}, version ${game.version}`}
        </span>
        <OrderButton order={announce()} />
      </header>
      <main>
        <Warning cluster={cluster} error={error} />
        {cluster && route.page === "overview" && <Overview cluster={cluster} history={history} entity={route.id} />}
        {cluster && route.page === "players" && <PlayersPage id={route.id} />}
        {cluster && route.page === "bans" && <BansPage />}
        {cluster && route.page === "commands" && <CommandsPage />}
      </main>
    </>
  );
}

function Warning({ cluster, error }: { cluster: Nodes | undefined; error: string | undefined }) {
  if (error === undefined) {
    const silent = cluster?.silent.join(", ");
    return <Trouble cause={silent ? `no answer from ${silent}, whose zones and players are left out` : undefined} />;
  }
  const others = cluster?.nodes.filter((node) => node.address !== cluster.answered_by) ?? [];
  return (
    <p class="trouble" role="alert">
      {error}. {cluster && "What is shown is out of date."} {others.length > 0 && "Other nodes have this console too:"}
      {others.map((node) => (
        <a key={node.address} href={node.admin_url}>
          {node.admin_url}
        </a>
      ))}
    </p>
  );
}
