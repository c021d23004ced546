import { useEffect, useState } from "preact/hooks";
import type { Game } from "../game/game.js";
import type { LoginController } from "../game/login-controller.js";
import type { Audience } from "../game/chat-controller.js";
import { isForFocusedElement, type Controls } from "../input/controls.js";
import type { Scenery } from "../scenery/scenery.js";
import { Actions, Stick } from "./actions.js";
import { BagPanel } from "./bag-panel.js";
import { Chat } from "./chat.js";
import { Icon } from "./icons.js";
import { PeoplePanel } from "./people-panel.js";
import { SyncPanel } from "./sync-panel.js";
import { Vitals } from "./vitals.js";

const TABS = [
  { name: "Sync", icon: "pulse", code: "KeyN" },
  { name: "Bag", icon: "bag", code: "KeyB" },
  { name: "People", icon: "people", code: "KeyP" },
  { name: "Chat", icon: "chat", code: undefined },
] as const;

type Tab = (typeof TABS)[number]["name"];

/** A control that was clicked gives the keys back to the game. One that was reached by keyboard keeps them. */
function releaseFocus({ detail }: MouseEvent): void {
  const focused = document.activeElement;
  if (detail > 0 && focused instanceof HTMLElement && focused.matches("button, a, [type=range]")) focused.blur();
}

function Notices({ game }: { game: Game }) {
  const { banner } = game.log;
  return (
    <div class="notices" role="status">
      {game.client.isInterrupted && <p class="card refusal">Connection lost. Resuming…</p>}
      {game.combat.self?.health === 0 && <p class="card refusal">You have fallen, and will rise again at home.</p>}
      {banner && (
        <p key={banner.id} class={`card ${banner.tone}`}>
          {banner.text}
        </p>
      )}
    </div>
  );
}

interface HudProps {
  loginController: LoginController;
  game: Game;
  controls: Controls;
  scenery: Scenery;
}

/** Everything that is shown over the world during play. */
export function Hud({ loginController, game, controls, scenery }: HudProps) {
  const [open, setOpen] = useState<Tab | undefined>(innerWidth >= 1100 ? "Sync" : undefined);
  const [audience, setAudience] = useState<Audience>("nearby");
  const { self } = game.combat;
  const tabs = self ? TABS : TABS.slice(0, 1);
  const toggle = (tab: Tab) => setOpen((now) => (now === tab ? undefined : tab));

  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const tab = tabs.find(({ code }) => code === event.code);
      if (tab && !isForFocusedElement(event) && !event.repeat) toggle(tab.name);
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [tabs.length]);

  const whisper = (to: Audience) => {
    setAudience(to);
    setOpen("Chat");
  };
  return (
    <div class="hud" data-open={open} onClick={releaseFocus}>
      <Vitals game={game} scenery={scenery} />
      <nav class="tabs card" aria-label="Panels">
        {tabs.map(({ name, icon, code }) => (
          <button
            key={name}
            class={`tab-${icon}`}
            aria-label={name}
            aria-pressed={open === name}
            title={code && `${name} (${code.slice(3)})`}
            onClick={() => toggle(name)}
          >
            <Icon name={icon} />
            <span>{name}</span>
          </button>
        ))}
      </nav>
      {open === "Sync" && <SyncPanel loginController={loginController} game={game} />}
      {open === "Bag" && self && <BagPanel game={game} self={self} />}
      {open === "People" && self && <PeoplePanel game={game} self={self} whisper={whisper} />}
      {self && <Chat game={game} party={self.party} isOpen={open === "Chat"} {...{ audience, setAudience, whisper }} />}
      {self && <Actions game={game} self={self} />}
      <Stick controls={controls} />
      <Notices game={game} />
    </div>
  );
}
