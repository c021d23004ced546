import type { ComponentChildren } from "preact";
import type { Game } from "../game/game.js";
import type { Fighter } from "../gen/arena/v1/state_pb.js";
import { BuySchema, ClaimSchema, SellSchema, SwordSchema, Ware } from "../gen/arena/v1/valuables_pb.js";
import { Icon, type IconName } from "./icons.js";
import { Section } from "./widgets.js";

function Row(props: { icon: IconName; name: string; note: string; children?: ComponentChildren }) {
  return (
    <div class="row">
      <Icon name={props.icon} />
      <div>
        <b>{props.name}</b>
        <small>{props.note}</small>
      </div>
      {props.children}
    </div>
  );
}

export function BagPanel({ game: { client, fighting }, self }: { game: Game; self: Fighter }) {
  const { stacks, items } = client.holdings;
  return (
    <aside class="panel card" aria-label="Bag">
      <Section title="You carry">
        <Row icon="coin" name={`${stacks.get("gold") ?? 0} gold`} note="Wolves drop it. Death costs half." />
        <Row icon="potion" name={`Potions: ${stacks.get("potions") ?? 0}`} note="One heals you in full.">
          <button onClick={() => fighting.drink()}>Drink</button>
        </Row>
        {items.map(({ id, data }) => {
          const sword = data.as(SwordSchema);
          return (
            sword && (
              <Row key={String(id)} icon="sword" name={sword.name} note={`+${sword.edge}, made for ${sword.madeFor}`}>
                <button onClick={() => client.send(SellSchema, { sword: id })}>Sell for {sword.worth >> 1}</button>
              </Row>
            )
          );
        })}
      </Section>
      <Section title="Shop">
        <Row icon="potion" name="Potion" note="For a hard fight.">
          <button aria-label="Buy a potion" onClick={() => client.send(BuySchema, { ware: Ware.POTION })}>
            Buy
          </button>
        </Row>
        <Row icon="sword" name="Iron sword" note="Your best sword adds to each strike.">
          <button aria-label="Buy a sword" onClick={() => client.send(BuySchema, { ware: Ware.SWORD })}>
            Buy
          </button>
        </Row>
      </Section>
      <Section title="Quest">
        <Row icon="flag" name="Thin the packs" note={self.questDone ? "Done." : `Wolves slain: ${self.kills}`}>
          {!self.questDone && <button onClick={() => client.send(ClaimSchema, {})}>Claim</button>}
        </Row>
        <p class="note">
          A lever opens each barrow. The portal inside leads to your party's own crypt, where Greyfang waits.
        </p>
      </Section>
    </aside>
  );
}
