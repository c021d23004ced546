import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Nodes } from "./api/responses.js";
import { authEvents, token } from "./api/request.js";
import { useStaleSince } from "./api/staleness.js";
import { usePoll } from "./api/use-poll.js";
import { HealthIndicator, HealthWarning } from "./cluster/health.js";
import { extend, NO_HISTORY } from "./cluster/history.js";
import { Overview } from "./cluster/overview.js";
import icon from "./icon.svg";
import { CommandsPage } from "./commands/commands-page.js";
import { ActionButton, ActionDialogProvider } from "./actions/action-dialog.js";
import { announce } from "./actions/operator-actions.js";
import { DataPage } from "./data/data-page.js";
import { BansPage } from "./players/bans.js";
import { PlayersPage } from "./players/search.js";
import { linkTo, useRoute } from "./route.js";
import { submitting, ErrorMessage } from "./widgets.js";

const PAGES = [
  ["overview", "Overview"],
  ["players", "Players"],
  ["bans", "Bans"],
  ["commands", "Commands"],
  ["data", "Game data"],
] as const;

/** The console, or the question for the token while the node refuses it. */
export function App() {
  const [lock, setLock] = useState<{ cause?: string }>();
  useLayoutEffect(() => {
    const refused = () => {
      setLock({ cause: token.get() === null ? undefined : "the node did not take that token" });
      token.forget();
    };
    authEvents.addEventListener("refused", refused);
    return () => authEvents.removeEventListener("refused", refused);
  }, []);

  if (!lock) {
    return (
      <ActionDialogProvider>
        <Console />
      </ActionDialogProvider>
    );
  }
  const unlock = submitting((field) => {
    token.set(field("token").trim());
    setLock(undefined);
  });
  return (
    <form class="card token-form" onSubmit={unlock}>
      <Brand />
      <label>
        Admin token
        <input name="token" type="password" autocomplete="current-password" required autofocus />
      </label>
      <p class="faint">
        The value of <code>admin.token</code>. It is kept until this tab closes.
      </p>
      <ErrorMessage cause={lock.cause} />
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
  const { data: cluster, error, stale } = usePoll<Nodes>("nodes", 2000);
  const health = { cluster, error, staleSinceMs: useStaleSince() };
  const past = useRef(NO_HISTORY);
  const history = useMemo(
    () => (past.current = cluster ? extend(past.current, cluster, Date.now()) : NO_HISTORY),
    [cluster],
  );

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
        <HealthIndicator {...health} />
        <ActionButton action={announce()} />
      </header>
      <main class={stale ? "stale" : undefined}>
        <HealthWarning {...health} />
        {cluster && route.page === "overview" && <Overview {...{ cluster, history, stale }} entity={route.id} />}
        {cluster && route.page === "players" && <PlayersPage id={route.id} />}
        {cluster && route.page === "bans" && <BansPage />}
        {cluster && route.page === "commands" && <CommandsPage />}
        {cluster && route.page === "data" && <DataPage />}
      </main>
    </>
  );
}
