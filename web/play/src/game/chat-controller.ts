import type { Action, Client } from "@plesio/client";
import { PartyChatSchema, ReceiptSchema, SaySchema, WhisperSchema } from "../gen/arena/v1/arena_pb.js";
import { FighterSchema } from "../gen/arena/v1/state_pb.js";
import type { EntityViews } from "./entity-views.js";
import type { ChatLog, Person, Tone } from "./chat-log.js";
import { isOutcomeUnknown, reasonOf } from "./refusals.js";

/** The routes allow 256 bytes, of which protobuf's framing takes three. */
export const MAX_BYTES = 253;
/** A line without an answer for this long is marked as unconfirmed. An answer may still come. */
const CONFIRM_MS = 8_000;

export const SENDING = "sending…";
const UNCONFIRMED = "may not have arrived";

export type Audience = "nearby" | "party" | Person;

/** Sends and receives chat. The player's own lines are marked until they are confirmed. */
export class ChatController {
  /** The player's lines that await an answer, by their ids in the log. A whisper's id is also its `number`. */
  private readonly waiting = new Map<number, { action: Action; sentMs: number; to?: bigint }>();
  private party = "";

  constructor(
    private readonly client: Client,
    private readonly views: EntityViews,
    private readonly log: ChatLog,
  ) {
    client.on(SaySchema, ({ text }, { sender }) => {
      log.add("say", text, { from: this.nameOf(sender) });
      views.of(sender)?.say(text);
    });
    client.on(PartyChatSchema, ({ text }, { sender }) => {
      // A channel's message comes back to its sender, who has been shown it already.
      if (sender !== client.avatar?.id) log.add("party", text, { from: this.nameOf(sender) });
    });
    client.on(WhisperSchema, ({ text, senderName: name, number }, { sender: id }) => {
      log.add("whisper", text, { from: name, to: "you", replyTo: { id, name } });
      if (number !== 0) client.send(ReceiptSchema, { number }, { to: id });
    });
    client.on(ReceiptSchema, ({ number }, { sender }) => {
      if (this.waiting.get(number)?.to === sender) this.resolveLine(number);
    });
    client.on("verdict", (action) => this.applyVerdict(action));
  }

  /** Returns false, and says why, if the line cannot be sent. It never goes to another audience instead. */
  send(audience: Audience, text: string): boolean {
    const { client, log } = this;
    const problem = this.whyUnsendable(audience, text);
    if (problem) {
      log.add("refusal", `Not sent: ${problem}.`);
      return false;
    }
    const to = typeof audience === "string" ? undefined : audience;
    const tone: Tone = to ? "whisper" : audience === "party" ? "party" : "say";
    const line = log.add(tone, text, { from: this.views.own?.name, to: to?.name, deliveryNote: SENDING });
    let action: Action;
    if (to) action = client.send(WhisperSchema, { text, number: line }, { to: to.id });
    else if (audience === "party") action = client.send(PartyChatSchema, { text }, { channel: `party/${this.party}` });
    else action = client.send(SaySchema, { text });
    this.waiting.set(line, { action, sentMs: performance.now(), to: to?.id });
    return true;
  }

  frame(): void {
    this.reportPartyChange();
    for (const [id, { sentMs }] of this.waiting) {
      const line = this.log.find(id);
      if (!line) this.waiting.delete(id);
      else if (performance.now() - sentMs > CONFIRM_MS) this.log.setDeliveryNote(id, UNCONFIRMED);
    }
  }

  private whyUnsendable(audience: Audience, text: string): string | undefined {
    const bytes = new TextEncoder().encode(text).length;
    if (bytes > MAX_BYTES) return `a line has at most ${MAX_BYTES} bytes, and this one has ${bytes}`;
    if (this.client.isInterrupted) return "the connection is lost";
    return audience === "party" && !this.party ? "you are in no party" : undefined;
  }

  private applyVerdict(action: Action): void {
    const [id, sent] = [...this.waiting].find(([, other]) => other.action === action) ?? [];
    if (id === undefined || !sent) return;
    // The line keeps waiting, so that a late receipt still clears the mark.
    if (isOutcomeUnknown(action)) this.log.setDeliveryNote(id, UNCONFIRMED);
    else if (action.status === "refused") this.resolveLine(id, `not sent: ${reasonOf(action)}`);
    else if (sent.to === undefined) this.resolveLine(id);
  }

  private resolveLine(id: number, failure?: string): void {
    const line = this.log.find(id);
    this.waiting.delete(id);
    this.log.setDeliveryNote(id, failure);
    if (line?.tone === "say" && !failure) this.views.own?.say(line.text);
  }

  /** Reports a change of party. A player can lose its party without asking, as in a restart of the cluster. */
  private reportPartyChange(): void {
    const party = this.client.avatar?.state.as(FighterSchema)?.party ?? this.party;
    if (party === this.party) return;
    this.log.add("note", party ? `You are in the party ${party}.` : `You are no longer in the party ${this.party}.`);
    this.party = party;
  }

  private nameOf(id: bigint): string {
    return this.views.of(id)?.name ?? this.client.contacts.get(id)?.state.as(FighterSchema)?.name ?? "Someone";
  }
}
