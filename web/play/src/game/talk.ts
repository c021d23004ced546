import type { Action, Client } from "@plesio/client";
import { PartyChatSchema, ReceiptSchema, SaySchema, WhisperSchema } from "../gen/arena/v1/arena_pb.js";
import { FighterSchema } from "../gen/arena/v1/state_pb.js";
import type { Figures } from "./figures.js";
import type { Journal, Person, Tone } from "./journal.js";
import { isOutcomeUnknown, reasonOf } from "./refusals.js";

/** The routes allow 256 bytes, of which three are not the text's. */
export const MAX_BYTES = 253;
/** A line that has had no answer for this long is marked so. One may still come. */
const CONFIRM_MS = 8_000;

export const SENDING = "sending…";
const UNCONFIRMED = "may not have arrived";

export type Audience = "nearby" | "party" | Person;

/** The chat: what others say, and the player's own lines, each marked until it is known to have gone through. */
export class Talk {
  /** The own lines that await an answer, by their ids in the journal. A whisper's id is its number too. */
  private readonly waiting = new Map<number, { action: Action; sentMs: number; to?: bigint }>();
  private party = "";

  constructor(
    private readonly client: Client,
    private readonly figures: Figures,
    private readonly journal: Journal,
  ) {
    client.on(SaySchema, ({ text }, { sender }) => {
      journal.add("say", text, { from: this.nameOf(sender) });
      figures.of(sender)?.say(text);
    });
    client.on(PartyChatSchema, ({ text }, { sender }) => {
      // A channel's message comes back to its sender, who has been shown it already.
      if (sender !== client.avatar?.id) journal.add("party", text, { from: this.nameOf(sender) });
    });
    client.on(WhisperSchema, ({ text, senderName: name, number }, { sender: id }) => {
      journal.add("whisper", text, { from: name, to: "you", replyTo: { id, name } });
      if (number !== 0) client.send(ReceiptSchema, { number }, { to: id });
    });
    client.on(ReceiptSchema, ({ number }, { sender }) => {
      if (this.waiting.get(number)?.to === sender) this.settle(number);
    });
    client.on("verdict", (action) => this.takeVerdict(action));
  }

  /** Returns false, and says why, if the line cannot be sent. It never goes to another audience instead. */
  send(audience: Audience, text: string): boolean {
    const { client, journal } = this;
    const obstacle = this.obstacleTo(audience, text);
    if (obstacle) {
      journal.add("refusal", `Not sent: ${obstacle}.`);
      return false;
    }
    const to = typeof audience === "string" ? undefined : audience;
    const tone: Tone = to ? "whisper" : audience === "party" ? "party" : "say";
    const line = journal.add(tone, text, { from: this.figures.own?.name, to: to?.name, doubt: SENDING });
    let action: Action;
    if (to) action = client.send(WhisperSchema, { text, number: line }, { to: to.id });
    else if (audience === "party") action = client.send(PartyChatSchema, { text }, { channel: `party/${this.party}` });
    else action = client.send(SaySchema, { text });
    this.waiting.set(line, { action, sentMs: performance.now(), to: to?.id });
    return true;
  }

  frame(): void {
    this.noteParty();
    for (const [id, { sentMs }] of this.waiting) {
      const line = this.journal.find(id);
      if (!line) this.waiting.delete(id);
      else if (performance.now() - sentMs > CONFIRM_MS) this.journal.setDoubt(id, UNCONFIRMED);
    }
  }

  private obstacleTo(audience: Audience, text: string): string | undefined {
    const bytes = new TextEncoder().encode(text).length;
    if (bytes > MAX_BYTES) return `a line has at most ${MAX_BYTES} bytes, and this one has ${bytes}`;
    if (this.client.isInterrupted) return "the connection is lost";
    return audience === "party" && !this.party ? "you are in no party" : undefined;
  }

  private takeVerdict(action: Action): void {
    const [id, sent] = [...this.waiting].find(([, other]) => other.action === action) ?? [];
    if (id === undefined || !sent) return;
    // The line keeps waiting, so that a late receipt still clears the mark.
    if (isOutcomeUnknown(action)) this.journal.setDoubt(id, UNCONFIRMED);
    else if (action.status === "refused") this.settle(id, `not sent: ${reasonOf(action)}`);
    else if (sent.to === undefined) this.settle(id);
  }

  private settle(id: number, failure?: string): void {
    const line = this.journal.find(id);
    this.waiting.delete(id);
    this.journal.setDoubt(id, failure);
    if (line?.tone === "say" && !failure) this.figures.own?.say(line.text);
  }

  /** A party can be lost unasked, as in a restart. */
  private noteParty(): void {
    const party = this.client.avatar?.state.as(FighterSchema)?.party ?? this.party;
    if (party === this.party) return;
    this.journal.add(
      "note",
      party ? `You are in the party ${party}.` : `You are no longer in the party ${this.party}.`,
    );
    this.party = party;
  }

  private nameOf(id: bigint): string {
    return this.figures.of(id)?.name ?? this.client.contacts.get(id)?.state.as(FighterSchema)?.name ?? "Someone";
  }
}
