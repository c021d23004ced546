import { useState } from "preact/hooks";
import type { Game } from "../game/game.js";
import type { Audience } from "../game/chat-controller.js";
import { FighterSchema, type Fighter } from "../gen/arena/v1/state_pb.js";
import { distance } from "../geometry.js";
import { Icon, type IconName } from "./icons.js";
import { Meter, RequestButton, Section } from "./widgets.js";

const MAX_LISTED = 12;

const Act = ({ label, icon, act }: { label: string; icon: IconName; act: () => void }) => (
  <button class="square" aria-label={label} title={label} onClick={act}>
    <Icon name={icon} />
  </button>
);

/** The nearest fighters, in an order that does not change as they walk. */
function nearby({ client }: Game) {
  return [...client.replicas.values()]
    .flatMap((replica) => {
      const fighter = replica.state.as(FighterSchema);
      const metres = distance(replica.position, client.avatar?.position ?? replica.position);
      return fighter ? [{ replica, fighter, metres }] : [];
    })
    .sort((a, b) => a.metres - b.metres)
    .slice(0, MAX_LISTED)
    .sort((a, b) => Number(a.replica.id - b.replica.id));
}

export function PeoplePanel({ game, self, whisper }: { game: Game; self: Fighter; whisper: (to: Audience) => void }) {
  const { combat, views, requests } = game;
  const [typed, setTyped] = useState("");
  const join = (name: string) => requests.joinParty(name);
  const isWaiting = requests.isWaiting("change of party");
  const others = nearby(game);
  return (
    <aside class="panel card" aria-label="People">
      <Section title="Party">
        {self.party ? (
          <div class="row">
            <Icon name="flag" />
            <div>
              <b>{self.party}</b>
              <small>You share a chat and a crypt.</small>
            </div>
            <RequestButton isWaiting={isWaiting} act={() => join("")}>
              Leave
            </RequestButton>
          </div>
        ) : (
          <form
            class="row"
            onSubmit={(event) => {
              event.preventDefault();
              join(typed.trim());
            }}
          >
            <input
              required
              aria-label="Party's name"
              placeholder="Join or found one by name"
              maxLength={32}
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
            <RequestButton isWaiting={isWaiting}>Join</RequestButton>
          </form>
        )}
      </Section>
      <Section title="Nearby">
        {others.length === 0 && <p class="note">Nobody is in view.</p>}
        {others.map(({ replica, fighter: { name, party, health }, metres }) => (
          <div key={String(replica.id)} class="row" role="group" aria-label={name}>
            <div>
              <b>
                <bdi>{name}</bdi>
              </b>
              <small>
                <span class="distance">{Math.round(metres)} m</span> {party && <bdi>· {party}</bdi>}
              </small>
              <Meter label={name} value={health} most={views.of(replica.id)?.fullHealth ?? 0} tone="health thin" />
            </div>
            {party && party !== self.party && <Act label="Join the party" icon="flag" act={() => join(party)} />}
            {combat.isEnemy(replica) && <Act label="Attack" icon="sword" act={() => (combat.target = replica)} />}
            <Act label="Whisper" icon="chat" act={() => whisper({ id: replica.id, name })} />
          </div>
        ))}
      </Section>
    </aside>
  );
}
