import type { Action, Client } from "@plesio/client";
import { GetInfoSchema, InfoSchema, JoinPartySchema, type Info } from "../gen/arena/v1/arena_pb.js";
import { BuySchema, ClaimSchema, SellSchema, type Ware } from "../gen/arena/v1/valuables_pb.js";
import type { ChatLog } from "./chat-log.js";
import { isOutcomeUnknown, reasonOf } from "./refusals.js";

export type Subject = "purchase" | "sale" | "claim" | "change of party";

/** The panels' requests to the server. One of each subject is pending at a time, and each reports its outcome. */
export class Requests {
  /** The prices, the quest and the full health, once the server has sent them. */
  info?: Info;
  private readonly waiting = new Set<Subject>();

  constructor(
    private readonly client: Client,
    private readonly log: ChatLog,
  ) {
    client.on("entered", () => this.askForInfo());
    // The next node may have other settings.
    client.on("resumed", () => this.askForInfo());
  }

  isWaiting(subject: Subject): boolean {
    return this.waiting.has(subject);
  }

  buy(ware: Ware, name: string): void {
    this.ask("purchase", () => this.client.send(BuySchema, { ware }), `Bought: ${name}.`);
  }

  sell(sword: bigint, name: string): void {
    this.ask("sale", () => this.client.send(SellSchema, { sword }), `Sold: ${name}.`);
  }

  claim(): void {
    this.ask("claim", () => this.client.send(ClaimSchema, {}), "The reward is yours.");
  }

  /** An empty name leaves the party. */
  joinParty(name: string): void {
    this.ask("change of party", () => this.client.send(JoinPartySchema, { name }));
  }

  private ask(subject: Subject, send: () => Action, success?: string): void {
    const { log, waiting } = this;
    if (waiting.has(subject)) return;
    if (this.client.isInterrupted) {
      log.add("refusal", `No ${subject} was made: the connection is lost.`);
      return;
    }
    waiting.add(subject);
    void send().decided.then((action) => {
      waiting.delete(subject);
      if (isOutcomeUnknown(action)) {
        log.add("news", `The ${subject} had no answer, and may or may not have gone through.`);
      } else if (action.status === "refused") log.add("refusal", `Refused: ${reasonOf(action)}.`);
      else if (success) log.add("note", success);
    });
  }

  private askForInfo(): void {
    if (!this.client.has(GetInfoSchema) || this.client.disconnectCause) return;
    void this.client.send(GetInfoSchema, {}).decided.then((action) => {
      this.info = action.reply(InfoSchema) ?? this.info;
      if (action.status !== "accepted") setTimeout(() => this.askForInfo(), 1_000);
    });
  }
}
