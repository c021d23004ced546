import type { TargetedPointerEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { BOLT_MANA } from "../game/combat.js";
import type { Game } from "../game/game.js";
import { Gesture } from "../gen/arena/v1/arena_pb.js";
import type { Fighter } from "../gen/arena/v1/state_pb.js";
import type { Controls } from "../input/controls.js";
import { Icon, type IconName } from "./icons.js";

interface AbilityProps {
  label: string;
  icon: IconName;
  shortcut: string;
  act: () => void;
  isUnavailable?: boolean;
  count?: bigint;
}

/** Acts on pointer down, since a second finger, beside the one on the stick, causes no click. */
function AbilityButton({ label, icon, shortcut, act, isUnavailable, count }: AbilityProps) {
  return (
    <button
      class={`ability ability-${icon} ${isUnavailable ? "spent" : ""}`}
      aria-label={label}
      title={label}
      onPointerDown={act}
      onClick={({ detail }) => {
        if (detail === 0) act();
      }}
    >
      <Icon name={icon} />
      <kbd>{shortcut}</kbd>
      {count !== undefined && <b>{String(count)}</b>}
    </button>
  );
}

export function Actions({ game: { combat, client }, self }: { game: Game; self: Fighter }) {
  const potions = client.holdings.stacks.get("potions") ?? 0n;
  return (
    <div class="actions">
      <AbilityButton label="Strike" icon="sword" shortcut="Space" act={() => combat.strike()} />
      <AbilityButton
        label="Frost bolt"
        icon="frost"
        shortcut="Q"
        act={() => combat.cast()}
        isUnavailable={self.mana < BOLT_MANA}
      />
      <AbilityButton
        label="Drink"
        icon="potion"
        shortcut="R"
        act={() => combat.drink()}
        isUnavailable={!potions}
        count={potions}
      />
      {combat.isAtLever ? (
        <AbilityButton label="Pull the lever" icon="lever" shortcut="E" act={() => combat.pull()} />
      ) : (
        <AbilityButton label="Wave" icon="smile" shortcut="1" act={() => combat.emote(Gesture.WAVE)} />
      )}
    </div>
  );
}

const DEAD_PIXELS = 10;
const THROW_PIXELS = 34;

/** The virtual joystick of a touch screen. */
export function Stick({ controls }: { controls: Controls }) {
  const [knob, setKnob] = useState("0 0");
  const release = () => {
    controls.stick = undefined;
    setKnob("0 0");
  };
  useEffect(() => release, []);
  const push = ({ currentTarget, x, y, pointerId, type }: TargetedPointerEvent<HTMLElement>) => {
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const pad = currentTarget.getBoundingClientRect();
    const [dx, dy] = [x - pad.x - pad.width / 2, y - pad.y - pad.height / 2];
    const share = Math.min(1, THROW_PIXELS / Math.hypot(dx, dy));
    controls.stick = Math.hypot(dx, dy) < DEAD_PIXELS ? undefined : Math.atan2(dy, dx);
    setKnob(`${dx * share}px ${dy * share}px`);
  };
  return (
    <div class="stick" onPointerDown={push} onPointerMove={push} onPointerUp={release} onPointerCancel={release}>
      <i style={{ translate: knob }} />
    </div>
  );
}
