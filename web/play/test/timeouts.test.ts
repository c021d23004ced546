// What the page says when a verdict times out. The server is scripted, since a real one times out only in a failover.
import { create, toBinary } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Refusal, Scope } from "../../client/src/gen/plesio/v1/wire_pb.js";
import { Rig } from "../../client/test/rig.js";
import { ENTERED, T0, WELCOME } from "../../client/test/fake-server.js";
import { SyncSettings } from "../src/game/sync-settings.js";
import { EntityViews } from "../src/game/entity-views.js";
import { Effects } from "../src/game/effects.js";
import type { Game } from "../src/game/game.js";
import { ChatLog } from "../src/game/chat-log.js";
import { presentEvents } from "../src/game/present-events.js";
import { Requests } from "../src/game/requests.js";
import { ChatController } from "../src/game/chat-controller.js";
import { SimulatedNetwork } from "../src/game/simulated-network.js";
import { ReceiptSchema, WhisperSchema } from "../src/gen/arena/v1/arena_pb.js";
import { BuySchema, DrinkSchema, Ware } from "../src/gen/arena/v1/valuables_pb.js";

const EVE = { id: 7n, name: "Eve" };
const RECEIPT_ROUTE = 2;
const ROUTES = [
  { id: 1, name: WhisperSchema.typeName, scope: Scope.REMOTE },
  { id: RECEIPT_ROUTE, name: ReceiptSchema.typeName, scope: Scope.REMOTE },
  { id: 3, name: BuySchema.typeName, scope: Scope.PRIVATE, important: true },
  { id: 4, name: DrinkSchema.typeName, scope: Scope.LOCAL, important: true },
].map((route) => ({ ...route, fromClient: true, maxBytes: 256 }));

function enterWorld() {
  const rig = new Rig();
  rig.end.events.opened();
  rig.end.receive({ timeModifiedMs: BigInt(-T0), welcome: { ...WELCOME, routes: ROUTES } });
  rig.end.receive({ entered: ENTERED });
  rig.frame();
  // The page imports the built package, and the rig imports its source.
  const client = rig.client as unknown as Game["client"];
  const [log, effects] = [new ChatLog(), new Effects()];
  const refuse = (refusal: Refusal) => {
    rig.end.receive({ notices: [{ kind: { case: "verdict", value: { command: 1n, refusal } } }] });
    rig.frame();
  };
  return { rig, client, log, effects, views: new EntityViews(client, effects), refuse };
}

test("a whisper whose verdict times out may have arrived, and a late receipt confirms it", () => {
  const { rig, client, views, log, refuse } = enterWorld();
  new ChatController(client, views, log).send(EVE, "Psst");

  refuse(Refusal.TIMED_OUT);
  expect(log.lines).toMatchObject([{ text: "Psst", deliveryNote: "may not have arrived" }]);

  const payload = toBinary(ReceiptSchema, create(ReceiptSchema, { number: log.lines[0]?.id }));
  rig.end.receive({
    notices: [{ kind: { case: "delivery", value: { route: RECEIPT_ROUTE, sender: EVE.id, payload } } }],
  });
  rig.frame();
  expect(log.lines).toMatchObject([{ text: "Psst", deliveryNote: undefined }]);
});

test("a purchase whose verdict times out may have gone through", async () => {
  const { client, log, refuse } = enterWorld();
  new Requests(client, log).buy(Ware.POTION, "Potion");

  refuse(Refusal.TIMED_OUT);
  await Promise.resolve();

  expect(log.lines).toMatchObject([{ text: "The purchase had no answer, and may or may not have gone through." }]);
});

test.each([
  [Refusal.TIMED_OUT, "no answer"],
  [Refusal.TOO_OFTEN, "too often: rolled back"],
])("a predicted action is called rolled back only if it certainly had no effect: %s", (refusal, text) => {
  const { client, log, effects, views, refuse } = enterWorld();
  presentEvents({ client, log, effects, views, network: new SimulatedNetwork(new SyncSettings()) });
  client.sync = "predictive";
  client.send(DrinkSchema, {});

  refuse(refusal);

  expect(effects.showing().map(([shown]) => shown.text)).toEqual([text]);
});
