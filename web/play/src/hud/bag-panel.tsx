import type { ComponentChildren } from "preact";
import type { Game } from "../game/game.js";
import type { Requests } from "../game/requests.js";
import type { Info } from "../gen/arena/v1/arena_pb.js";
import type { Fighter } from "../gen/arena/v1/state_pb.js";
import { SwordSchema, Ware } from "../gen/arena/v1/valuables_pb.js";
import { Icon, type IconName } from "./icons.js";
import { RequestButton, Section } from "./widgets.js";

function Row(props: { icon: IconName; name: string; note: string; children?: ComponentChildren }) {
  return (
    <div class="row">
      <Icon name={props.icon} />
      <div>
        <b>{props.name}</b>
        <small class="wrapping">{props.note}</small>
      </div>
      {props.children}
    </div>
  );
}

function Shop({ requests, info: { potionPrice, shopSword: sword } }: { requests: Requests; info: Info }) {
  const buy = (ware: Ware, name: string, price: number) => (
    <RequestButton isWaiting={requests.isWaiting("purchase")} act={() => requests.buy(ware, name)}>
      Buy for {price} gold
    </RequestButton>
  );
  return (
    <Section title="Shop">
      <Row icon="potion" name="Potion" note="For a hard fight.">
        {buy(Ware.POTION, "Potion", potionPrice)}
      </Row>
      {sword && (
        <Row icon="sword" name={sword.name} note={`+${sword.edge} to each strike.`}>
          {buy(Ware.SWORD, sword.name, sword.worth)}
        </Row>
      )}
    </Section>
  );
}

function Quest({ requests, info, self }: { requests: Requests; info: Info; self: Fighter }) {
  const { questKills: goal, questGold: gold, questSword: sword } = info;
  const progress = `Slay ${goal} ${goal === 1 ? "wolf" : "wolves"}: ${Math.min(self.kills, goal)} so far.`;
  const reward = `Reward: ${gold} gold${sword ? ` and ${sword.name} (+${sword.edge})` : ""}.`;
  return (
    <Section title="Quest">
      <Row icon="flag" name="Thin the packs" note={self.questDone ? "Done." : `${progress} ${reward}`}>
        {!self.questDone && self.kills >= goal && (
          <RequestButton isWaiting={requests.isWaiting("claim")} act={() => requests.claim()}>
            Claim
          </RequestButton>
        )}
      </Row>
      <p class="note">
        A lever opens each barrow. The portal inside leads to your party's own crypt, where Greyfang waits.
      </p>
    </Section>
  );
}

export function BagPanel({ game: { client, combat, requests }, self }: { game: Game; self: Fighter }) {
  const { stacks, items } = client.holdings;
  const { info } = requests;
  return (
    <aside class="panel card" aria-label="Bag">
      <Section title="You carry">
        <Row icon="coin" name={`${stacks.get("gold") ?? 0} gold`} note="Wolves drop it. Death costs half." />
        <Row icon="potion" name={`Potions: ${stacks.get("potions") ?? 0}`} note="One heals you in full.">
          <button onClick={() => combat.drink()}>Drink</button>
        </Row>
        {items.map(({ id, data }) => {
          const sword = data.as(SwordSchema);
          return (
            sword && (
              <Row key={String(id)} icon="sword" name={sword.name} note={`+${sword.edge}, made for ${sword.madeFor}`}>
                <RequestButton isWaiting={requests.isWaiting("sale")} act={() => requests.sell(id, sword.name)}>
                  Sell for {sword.worth >> 1} gold
                </RequestButton>
              </Row>
            )
          );
        })}
      </Section>
      {info && <Shop {...{ requests, info }} />}
      {info && <Quest {...{ requests, info, self }} />}
    </aside>
  );
}
