import { Mover } from "../avatar/mover.js";
import { Sender } from "../avatar/sender.js";
import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Connection } from "../net/connection.js";
import { Uplink } from "../net/uplink.js";
import { readMotion } from "../wire/motions.js";
import { refusalOf } from "../wire/names.js";
import type { Catalogue } from "../wire/welcome.js";
import type { Lists } from "./lists.js";
import { Messages } from "./messages.js";
import type { Prediction } from "./prediction.js";
import { REBUILD_MS, type Replicas } from "./replicas.js";
import type { Surroundings } from "./surroundings.js";

/** What a client has from before its entry. */
export interface Parts {
  readonly time: FrameClock;
  readonly events: Events;
  readonly lists: Lists;
  readonly prediction: Prediction;
  readonly replicas: Replicas;
}

/** A client from its entry into the world on: its avatar, and what the server tells it there. */
export class Play {
  readonly avatar: Mover;
  readonly messages: Messages;
  readonly uplink: Uplink;
  readonly sender: Sender;
  // As the game was last told of them.
  private world: string;
  private footing: string;
  private isInterrupted = false;

  constructor(
    entered: wire.Entered,
    connection: Connection,
    catalogue: Catalogue,
    private readonly surroundings: Surroundings,
    private readonly parts: Parts,
  ) {
    const { time, events, prediction } = parts;
    this.world = surroundings.key;
    this.footing = this.presentFooting;
    this.uplink = new Uplink(connection, entered.settled);
    this.messages = new Messages(catalogue, this.uplink, prediction, time, events);
    this.sender = new Sender(entered, surroundings, this.uplink, events);
    this.avatar = new Mover(entered.id, this.sender, prediction, time, events);
    this.confirm(entered.state);
    events.emit("entered", this.avatar);
  }

  /** A new start may give another footing the number of the last. */
  private get presentFooting(): string {
    const { footing, maxSpeed, world } = this.surroundings;
    return `${footing} ${maxSpeed} ${JSON.stringify(world.terrain.patches)}`;
  }

  interrupt(lastHeardMs: number): void {
    this.isInterrupted = true;
    this.uplink.interrupt();
    this.parts.replicas.strand(lastHeardMs + this.sender.rules.maxAgeMs - this.parts.time.now.ms);
  }

  /** Carries on over another connection. The surroundings have read the frame already. */
  resume(entered: wire.Entered, connection: Connection, catalogue: Catalogue): void {
    const { lists, replicas, events } = this.parts;
    const { settled, resumed } = entered;
    const motion = readMotion(entered.motion);
    const resends = resumed && this.uplink.hasAllAfter(settled);
    if (resends) this.uplink.resume(connection, settled);
    else this.uplink.restart(connection, settled);
    this.isInterrupted = false;
    this.messages.catalogue = catalogue;
    this.avatar.id = entered.id;
    this.avatar.isHeld = false;
    this.sender.settle(settled);
    replicas.strand(REBUILD_MS);
    lists.channels = [];
    if (!resumed) {
      this.confirm(entered.state);
      lists.clear();
    }
    const isElsewhere = this.surroundings.key !== this.world;
    if (!resends || entered.correction !== this.sender.echo || isElsewhere) {
      this.avatar.correct(entered.correction, motion);
      if (isElsewhere) this.changeWorld();
      events.emit("displaced", motion);
    }
    const isWhole = resends && !entered.noticesLost;
    if (!isWhole) {
      const isLost = (command: bigint) => !resends || command <= settled;
      this.avatar.giveUpWalks(isLost, motion);
      this.messages.giveUp(isLost);
    }
    events.emit("resumed", isWhole ? "whole" : resumed ? "noticesLost" : "newStart");
  }

  /** Takes what a frame says of the avatar's moves. The surroundings have read it already. */
  settle({ settled, correction, footing, entered }: wire.ServerFrame): void {
    const { events } = this.parts;
    this.uplink.settle(settled);
    this.sender.settle(settled);
    if (correction) {
      const motion = readMotion(correction.motion);
      this.avatar.correct(correction.number, motion);
      if (correction.world) this.changeWorld();
      if (correction.reason === wire.Refusal.UNSPECIFIED) events.emit("displaced", motion);
      else events.emit("corrected", refusalOf(correction.reason));
    }
    if ((footing ?? entered) && this.presentFooting !== this.footing) {
      this.footing = this.presentFooting;
      events.emit("footingChanged", this.avatar);
    }
  }

  read({ kind }: wire.Notice): void {
    const { lists } = this.parts;
    if (kind.case === "delivery") this.messages.deliver(kind.value);
    else if (kind.case === "verdict") this.decide(kind.value);
    else if (kind.case === "ownState") this.confirm(kind.value);
    else if (kind.case === "presence") lists.takePresence(kind.value, this.messages.catalogue);
    else if (kind.case === "channels") lists.channels = kind.value.names;
    else if (kind.case === "group") lists.takeGroup(kind.value);
    else if (kind.case === "holdings") lists.takeHoldings(kind.value);
    else if (kind.case === "announcement") this.parts.events.emit("announcement", kind.value.text);
    else if (kind.case === "gap") this.skip(kind.value);
  }

  /** Does what is left of a frame once the server's news is in. */
  carryOn(): void {
    this.avatar.carryOn();
    // Play goes on for as long as the server would still accept its moves. Then both ends stop the avatar.
    this.avatar.setSilenced(this.parts.time.now.ms - this.uplink.answeredMs >= this.sender.rules.maxAgeMs);
    if (!this.isInterrupted) {
      this.parts.replicas.dropStrandedBeyond(this.surroundings.world.viewRadius, this.avatar.position);
    }
    this.parts.replicas.dropStrandedIfDue();
  }

  end(): void {
    this.avatar.holdStill();
    this.parts.replicas.strand(0);
    this.parts.replicas.dropStranded();
    this.messages.close();
  }

  private changeWorld(): void {
    this.world = this.surroundings.key;
    this.parts.events.emit("worldChanged", this.surroundings.world);
    this.parts.replicas.dropStranded();
  }

  private decide(verdict: wire.Verdict): void {
    const answer = verdict.motion ? readMotion(verdict.motion) : refusalOf(verdict.refusal);
    if (!this.avatar.lead(verdict.command, answer)) this.messages.decide(verdict);
  }

  private skip({ settled, deferred, motion }: wire.Gap): void {
    const isLost = (command: bigint) => command <= settled && !deferred.includes(command);
    this.avatar.giveUpWalks(isLost, readMotion(motion));
    this.messages.giveUp(isLost);
  }

  private confirm(state?: wire.State): void {
    const { prediction } = this.parts;
    const { catalogue } = this.messages;
    const kind = state && !state.partial ? catalogue.kind(state.kind) : undefined;
    if (kind) this.sender.moveBy(kind.movement);
    prediction.confirm(prediction.confirmed.after(state, catalogue));
  }
}
