// Turns the client's events into animations, floating texts and lines of the chat log.
import { isMessage, type Message } from "@bufbuild/protobuf";
import type { Action, Holdings, Playback } from "@plesio/client";
import type { Animation } from "../art/creatures.js";
import * as arena from "../gen/arena/v1/arena_pb.js";
import { DrinkSchema } from "../gen/arena/v1/valuables_pb.js";
import { headingOf } from "../geometry.js";
import type { Game } from "./game.js";
import { refusalText, isOutcomeUnknown, reasonOf } from "./refusals.js";

type GameParts = Pick<Game, "client" | "log" | "effects" | "views" | "network">;

const GESTURES: Partial<Record<arena.Gesture, Animation>> = {
  [arena.Gesture.WAVE]: "wave",
  [arena.Gesture.BOW]: "bow",
  [arena.Gesture.DANCE]: "dance",
};

const ANIMATED_ACTIONS = [
  arena.StrikeSchema,
  arena.CastSchema,
  arena.BiteSchema,
  arena.EmoteSchema,
  arena.PullSchema,
  DrinkSchema,
];

/** Animates an action, the player's own or another entity's. */
function show(game: GameParts, message: Message, sender: bigint, source: { readonly playback?: Playback }): void {
  const { views } = game;
  const view = views.of(sender);
  const towards = (id: bigint) => {
    const target = views.of(id);
    return view && target && headingOf(view.body.position, target.body.position);
  };
  if (isMessage(message, arena.StrikeSchema)) view?.play("strike", source, towards(message.target));
  else if (isMessage(message, arena.BiteSchema)) view?.play("bite", source, towards(message.target));
  else if (isMessage(message, arena.CastSchema)) view?.play("cast", source, message.heading);
  else if (isMessage(message, DrinkSchema)) view?.play("drink", source);
  else if (isMessage(message, arena.EmoteSchema)) view?.play(GESTURES[message.gesture] ?? "wave", source);
}

function showRefusal({ client, effects }: GameParts, action: Action): void {
  const { message, isPredicted, isImportant } = action;
  const reason = isPredicted && isImportant ? `${reasonOf(action)}: rolled back` : reasonOf(action);
  const place = client.avatar?.position;
  if (place && ANIMATED_ACTIONS.some((schema) => isMessage(message, schema))) {
    effects.add({ place, colour: "#ffc2ba", text: isOutcomeUnknown(action) ? "no answer" : reason });
  }
}

export function presentEvents(game: GameParts): void {
  const { client, log, effects, views, network } = game;
  client.on("delivered", (delivery) => {
    const message = ANIMATED_ACTIONS.map((schema) => delivery.message.as(schema)).find(Boolean);
    if (message) show(game, message, delivery.sender, delivery);
  });
  client.on("actionBegun", (action) => show(game, action.message, client.avatar?.id ?? 0n, action));
  client.on("verdict", (action) => {
    if (action.status !== "accepted") showRefusal(game, action);
  });
  client.on("corrected", (refusal) => {
    const [place, from] = [client.avatar?.position, views.own?.trail.at(-1)];
    if (place) effects.add({ place, from, colour: "#ff8a80", text: `pulled back: ${refusalText(refusal)}` });
  });

  let before: Holdings | undefined;
  client.on("holdings", (holdings) => {
    const gain = (holdings.stacks.get("gold") ?? 0n) - ((before ?? holdings).stacks.get("gold") ?? 0n);
    const place = client.avatar?.position;
    before = holdings;
    if (place && gain !== 0n) {
      effects.add({ place, colour: "#ffd85e", text: gain > 0n ? `+${gain} gold` : `−${-gain} gold` });
    }
  });

  client.on("entered", () => {
    const walk = matchMedia("(pointer: coarse)").matches ? "Tap or use the stick" : "Click or use W, A, S and D";
    const fight = client.has(arena.StrikeSchema) ? " Pick a wolf to hunt it." : "";
    log.add("news", `${walk} to walk.${fight}`);
  });
  client.on(arena.HeraldSchema, ({ text }) => log.add("news", text));
  client.on("announcement", (text) => log.add("news", text));
  client.on("interrupted", ({ detail }) => log.add("note", `Connection lost: ${detail}`));
  client.on("resumed", (how) => {
    log.add("note", `Resumed on ${new URL(network.url).host}${how === "newStart" ? ", from the last save" : ""}.`);
  });
}
