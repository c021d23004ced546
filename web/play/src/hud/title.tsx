import type { Farewell } from "@plesio/client";
import type { Lobby } from "../game/lobby.js";
import logo from "../icon.svg";

const FAREWELLS: Partial<Record<Farewell, string>> = {
  LOGIN_REFUSED: "The login was refused",
  REPLACED: "You have logged in elsewhere",
  KICKED: "You were kicked",
  BANNED: "You are banned",
  FULL: "The world is full",
  EXPIRED: "You were away for too long",
  SHUTTING_DOWN: "The server is stopping",
  WRONG_VERSION: "This page is out of date: reload it",
};

/** Before a login, and after one has ended. */
export function Title({ lobby }: { lobby: Lobby }) {
  const { game, isEntering } = lobby;
  const end = isEntering ? undefined : game?.client.disconnectCause;
  return (
    <form
      class="title card"
      onSubmit={(event) => {
        event.preventDefault();
        void lobby.enter();
      }}
    >
      <h1>
        <img src={logo} alt="" /> Plesio
      </h1>
      {end ? (
        <p class="goodbye" role="alert">
          <b>{FAREWELLS[end.farewell ?? "UNSPECIFIED"] ?? "The connection has ended"}</b>
          {end.detail}
        </p>
      ) : (
        <p>One seamless world, on a cluster. Walk in, then make the network as bad as you dare.</p>
      )}
      <label>
        Your name
        <input
          required
          autofocus
          readOnly={isEntering}
          maxLength={64}
          autocomplete="off"
          value={lobby.name}
          onInput={({ currentTarget }) => (lobby.name = currentTarget.value)}
        />
      </label>
      {(end?.farewell === "LOGIN_REFUSED" || lobby.token !== "") && (
        <label>
          A token, if this server takes no guests
          <input
            type="password"
            readOnly={isEntering}
            autocomplete="off"
            value={lobby.token}
            onInput={({ currentTarget }) => (lobby.token = currentTarget.value)}
          />
        </label>
      )}
      <button class="primary" disabled={isEntering}>
        {isEntering ? "Entering…" : end ? "Play again" : "Play"}
      </button>
      {isEntering && game?.delay && <p role="status">Still trying: {game.delay.detail}</p>}
      <p class="hint for-keys">
        <kbd>W</kbd>
        <kbd>A</kbd>
        <kbd>S</kbd>
        <kbd>D</kbd> or a click to walk. Click a foe to fight.
      </p>
      <p class="hint for-touch">Tap or use the stick to walk. Tap a foe to fight.</p>
    </form>
  );
}
