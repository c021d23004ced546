import type { Farewell } from "@plesio/client";
import type { LoginController } from "../game/login-controller.js";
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
export function Title({ loginController }: { loginController: LoginController }) {
  const { game, isEntering } = loginController;
  const end = isEntering ? undefined : game?.client.disconnectCause;
  return (
    <form
      class="title card"
      onSubmit={(event) => {
        event.preventDefault();
        void loginController.enter();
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
          value={loginController.name}
          onInput={({ currentTarget }) => (loginController.name = currentTarget.value)}
        />
      </label>
      {(end?.farewell === "LOGIN_REFUSED" || loginController.token !== "") && (
        <label>
          A token, if this server takes no guests
          <input
            type="password"
            readOnly={isEntering}
            autocomplete="off"
            value={loginController.token}
            onInput={({ currentTarget }) => (loginController.token = currentTarget.value)}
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
