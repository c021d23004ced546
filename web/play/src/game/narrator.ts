// Turns what happens into animations, floating texts and lines of the journal.
import { isMessage, type Message } from "@bufbuild/protobuf";
import type { Action, Holdings, Playback } from "@plesio/client";
import type { Deed } from "../art/creatures.js";
import * as arena from "../gen/arena/v1/arena_pb.js";
import { DrinkSchema } from "../gen/arena/v1/valuables_pb.js";
import { headingOf } from "../plane.js";
import type { Game } from "./game.js";
import { inWords, isOutcomeUnknown, reasonOf } from "./refusals.js";

type GameParts = Pick<Game, "client" | "journal" | "flourishes" | "figures" | "wire">;

const GESTURES: Partial<Record<arena.Gesture, Deed>> = {
  [arena.Gesture.WAVE]: "wave",
  [arena.Gesture.BOW]: "bow",
  [arena.Gesture.DANCE]: "dance",
};

const DEEDS = [
  arena.StrikeSchema,
  arena.CastSchema,
  arena.BiteSchema,
  arena.EmoteSchema,
  arena.PullSchema,
  DrinkSchema,
];

/** Shows a deed, whether it is the player's own or another's. */
function show(game: GameParts, message: Message, sender: bigint, source: { readonly playback?: Playback }): void {
  const { figures } = game;
  const figure = figures.of(sender);
  const towards = (id: bigint) => {
    const target = figures.of(id);
    return figure && target && headingOf(figure.body.position, target.body.position);
  };
  if (isMessage(message, arena.StrikeSchema)) figure?.play("strike", source, towards(message.target));
  else if (isMessage(message, arena.BiteSchema)) figure?.play("bite", source, towards(message.target));
  else if (isMessage(message, arena.CastSchema)) figure?.play("cast", source, message.heading);
  else if (isMessage(message, DrinkSchema)) figure?.play("drink", source);
  else if (isMessage(message, arena.EmoteSchema)) figure?.play(GESTURES[message.gesture] ?? "wave", source);
}

function showRefusal({ client, flourishes }: GameParts, action: Action): void {
  const { message, isPredicted, isImportant } = action;
  const reason = isPredicted && isImportant ? `${reasonOf(action)}: rolled back` : reasonOf(action);
  const place = client.avatar?.position;
  if (place && DEEDS.some((schema) => isMessage(message, schema))) {
    flourishes.add({ place, colour: "#ffc2ba", text: isOutcomeUnknown(action) ? "no answer" : reason });
  }
}

export function narrate(game: GameParts): void {
  const { client, journal, flourishes, figures, wire } = game;
  client.on("delivered", (delivery) => {
    const message = DEEDS.map((schema) => delivery.message.as(schema)).find(Boolean);
    if (message) show(game, message, delivery.sender, delivery);
  });
  client.on("actionBegun", (action) => show(game, action.message, client.avatar?.id ?? 0n, action));
  client.on("verdict", (action) => {
    if (action.status !== "accepted") showRefusal(game, action);
  });
  client.on("corrected", (refusal) => {
    const [place, from] = [client.avatar?.position, figures.own?.trail.at(-1)];
    if (place) flourishes.add({ place, from, colour: "#ff8a80", text: `pulled back: ${inWords(refusal)}` });
  });

  let before: Holdings | undefined;
  client.on("holdings", (holdings) => {
    const gain = (holdings.stacks.get("gold") ?? 0n) - ((before ?? holdings).stacks.get("gold") ?? 0n);
    const place = client.avatar?.position;
    before = holdings;
    if (place && gain !== 0n) {
      flourishes.add({ place, colour: "#ffd85e", text: gain > 0n ? `+${gain} gold` : `−${-gain} gold` });
    }
  });

  client.on("entered", () => {
    const walk = matchMedia("(pointer: coarse)").matches ? "Tap or use the stick" : "Click or use W, A, S and D";
    const fight = client.has(arena.StrikeSchema) ? " Pick a wolf to hunt it." : "";
    journal.add("news", `${walk} to walk.${fight}`);
  });
  client.on(arena.HeraldSchema, ({ text }) => journal.add("news", text));
  client.on("announcement", (text) => journal.add("news", text));
  client.on("interrupted", ({ detail }) => journal.add("note", `Connection lost: ${detail}`));
  client.on("resumed", (how) => {
    journal.add("note", `Resumed on ${new URL(wire.url).host}${how === "newStart" ? ", from the last save" : ""}.`);
  });
}
