import { useLayoutEffect, useRef } from "preact/hooks";
import { contextOf } from "../art/shapes.js";
import type { Game } from "../game/game.js";
import { FighterSchema } from "../gen/arena/v1/state_pb.js";
import { drawMinimap } from "../scene/minimap.js";
import type { Scenery } from "../scenery/scenery.js";
import { Icon } from "./icons.js";
import { Meter } from "./widgets.js";

/** Members out of view come from the remote list, about once a second. */
function Party({ game: { client, views }, name }: { game: Game; name: string }) {
  return (
    <section class="party card" aria-label="Your party">
      <h2>
        <Icon name="flag" /> <bdi>{name}</bdi>
      </h2>
      {Array.from(client.contacts.values(), (contact) => {
        const member = (client.replicas.get(contact.id) ?? contact).state.as(FighterSchema);
        return (
          member && (
            <div key={String(contact.id)}>
              <bdi>{member.name}</bdi>
              <Meter label={member.name} value={member.health} most={views.own?.fullHealth ?? 0} tone="health thin" />
            </div>
          )
        );
      })}
    </section>
  );
}

export function Vitals({ game, scenery }: { game: Game; scenery: Scenery }) {
  const map = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (map.current) drawMinimap(contextOf(map.current), scenery, game);
  });
  const { client, views, combat } = game;
  const { self } = combat;
  const here = client.avatar?.position ?? { x: 0, y: 0 };
  return (
    <div class="corner">
      <section class="vitals card" aria-label="You">
        <canvas ref={map} width={288} height={288} role="img" aria-label="Map" />
        <div>
          <h1>
            <bdi>{views.own?.name}</bdi>
          </h1>
          <p class="place">
            {scenery.placeAt(here)} <span>{`${Math.floor(here.x)}, ${Math.floor(here.y)}`}</span>
          </p>
          {self && <Meter label="Health" value={self.health} most={views.own?.fullHealth ?? 0} tone="health" />}
          {self && <Meter label="Mana" value={self.mana} most={100} tone="mana" />}
          <p class="counts">
            {self && (
              <span title="Gold">
                <Icon name="coin" /> {String(client.holdings.stacks.get("gold") ?? 0)}
              </span>
            )}
            {self && (
              <span title="Wolves slain">
                <Icon name="sword" /> {self.kills}
              </span>
            )}
            <span title="Ping">
              <Icon name="pulse" /> {Math.round(client.pingMs)} ms
            </span>
          </p>
        </div>
      </section>
      {self?.party && <Party game={game} name={self.party} />}
    </div>
  );
}
