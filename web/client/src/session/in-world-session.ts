import { LocalAvatar } from "../avatar/local-avatar.js";
import { MotionSender } from "../avatar/motion-sender.js";
import type { FrameClock } from "../clock.js";
import type { Events } from "../events.js";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Connection } from "../net/connection.js";
import { CommandSender } from "../net/command-sender.js";
import { readMotion } from "../wire/motions.js";
import { refusalOf } from "../wire/enums.js";
import type { MessageRegistry } from "../wire/welcome.js";
import type { Lists } from "./lists.js";
import { Messages } from "./messages.js";
import type { StatePrediction } from "./state-prediction.js";
import { FIRST_ARRIVAL_MS, type Replicas } from "./replicas.js";
import type { CurrentWorld } from "./current-world.js";
import { readSeat } from "./ride-poses.js";

/** The parts of a session that exist before it enters the world. */
export interface SessionParts {
  readonly time: FrameClock;
  readonly events: Events;
  readonly lists: Lists;
  readonly prediction: StatePrediction;
  readonly replicas: Replicas;
}

/** The part of a session that begins with `entered`: the avatar, its commands, and the notices from the server. */
export class InWorldSession {
  readonly avatar: LocalAvatar;
  readonly messages: Messages;
  readonly commandSender: CommandSender;
  readonly sender: MotionSender;
  // The keys of the world and the constraints that were last reported to the game.
  private worldKey: string;
  private constraintsKey: string;
  private isInterrupted = false;
  private kind = 0;
  /** The kind of the carrier that the avatar controls, or zero. */
  private drivenKind = 0;

  constructor(
    entered: wire.Entered,
    connection: Connection,
    registry: MessageRegistry,
    private readonly currentWorld: CurrentWorld,
    private readonly parts: SessionParts,
  ) {
    const { time, events, prediction } = parts;
    this.worldKey = currentWorld.key;
    this.constraintsKey = this.currentConstraintsKey;
    this.commandSender = new CommandSender(connection, entered.settled);
    this.messages = new Messages(registry, this.commandSender, prediction, time, events);
    this.sender = new MotionSender(entered, currentWorld, this.commandSender, events);
    this.avatar = new LocalAvatar(entered.id, this.sender, prediction, time, events, parts.replicas.poses);
    this.confirm(entered.state);
    events.emit("entered", this.avatar);
    this.takeSeat(entered.ownSeat);
  }

  /** Includes the values, since after a new start different constraints may have the same number. */
  private get currentConstraintsKey(): string {
    const { constraintsVersion, maxSpeed, world } = this.currentWorld;
    return `${constraintsVersion} ${maxSpeed} ${JSON.stringify(world.terrain.patches)}`;
  }

  interrupt(lastReceivedMs: number): void {
    this.isInterrupted = true;
    this.commandSender.interrupt();
    this.parts.replicas.detach(lastReceivedMs + this.sender.rules.maxAgeMs - this.parts.time.now.ms);
  }

  /** Continues on a new connection. `currentWorld` has already read the packet. */
  resume(entered: wire.Entered, connection: Connection, registry: MessageRegistry): void {
    const { lists, replicas, events } = this.parts;
    const { settled, resumed } = entered;
    const motion = readMotion(entered.motion);
    const resends = resumed && this.commandSender.hasAllAfter(settled);
    if (resends) this.commandSender.resume(connection, settled);
    else this.commandSender.restart(connection, settled);
    this.isInterrupted = false;
    this.messages.registry = registry;
    this.avatar.id = entered.id;
    this.avatar.isHeld = false;
    this.takeSeat(entered.ownSeat);
    this.sender.acknowledge(settled);
    replicas.detach(FIRST_ARRIVAL_MS);
    lists.channels = [];
    if (!resumed) {
      this.confirm(entered.state);
      lists.clear();
    }
    const isElsewhere = this.currentWorld.key !== this.worldKey;
    if (!resends || entered.correction !== this.sender.echo || isElsewhere) {
      this.avatar.correct(entered.correction, motion);
      if (isElsewhere) this.changeWorld();
      events.emit("displaced", motion);
    }
    const isWhole = resends && !entered.noticesLost;
    if (!isWhole) {
      const isLost = (command: bigint) => !resends || command <= settled;
      this.avatar.abandonWalks(isLost, motion);
      this.messages.giveUp(isLost);
    }
    events.emit("resumed", isWhole ? "whole" : resumed ? "noticesLost" : "newStart");
  }

  /** Applies a packet's acknowledgement, seat, correction and constraints. `currentWorld` has already read the packet. */
  applyMoveResults({ settled, ownSeat, correction, footing, entered }: wire.ServerFrame): void {
    const { events } = this.parts;
    this.commandSender.acknowledge(settled);
    this.sender.acknowledge(settled);
    if (ownSeat) this.takeSeat(ownSeat);
    if (correction) {
      const motion = readMotion(correction.motion);
      this.avatar.correct(correction.number, motion);
      if (correction.world) this.changeWorld();
      if (correction.reason === wire.Refusal.UNSPECIFIED) events.emit("displaced", motion);
      else events.emit("corrected", refusalOf(correction.reason));
    }
    if ((footing ?? entered) && this.currentConstraintsKey !== this.constraintsKey) {
      this.constraintsKey = this.currentConstraintsKey;
      events.emit("footingChanged", this.avatar);
    }
  }

  applyNotice({ kind }: wire.Notice): void {
    const { lists } = this.parts;
    if (kind.case === "delivery") this.messages.deliver(kind.value);
    else if (kind.case === "verdict") this.decide(kind.value);
    else if (kind.case === "ownState") this.confirm(kind.value);
    else if (kind.case === "presence") lists.applyPresence(kind.value, this.messages.registry);
    else if (kind.case === "channels") lists.channels = kind.value.names;
    else if (kind.case === "group") lists.applyGroup(kind.value);
    else if (kind.case === "worldState") lists.applyWorldState(kind.value);
    else if (kind.case === "opened") lists.applyOpened(kind.value);
    else if (kind.case === "holdings") lists.applyHoldings(kind.value);
    else if (kind.case === "announcement") this.parts.events.emit("announcement", kind.value.text);
    else if (kind.case === "gap") this.applyGap(kind.value);
  }

  /** Finishes the frame's update, after the server's packets have been applied. */
  finishUpdate(): void {
    this.avatar.finishUpdate();
    // The avatar moves for as long as the server would still accept its moves. Then both ends stop it.
    const isSilent = this.parts.time.now.ms - this.commandSender.answeredMs >= this.sender.rules.maxAgeMs;
    this.avatar.setHeld(isSilent || this.currentWorld.isLoadingSolids);
    if (!this.isInterrupted) {
      const { viewRadius } = this.currentWorld.world;
      this.parts.replicas.dropDetachedBeyond(
        (kind) => this.messages.registry.viewRadius(kind) ?? viewRadius,
        this.avatar.position,
      );
    }
    this.parts.replicas.dropDetachedIfDue();
  }

  /** World time has stepped back by this much. Nothing may be left waiting for a time that was never real. */
  stepBack(ms: number): void {
    this.commandSender.stepBack(this.parts.time.worldMs);
    this.avatar.stepBack(ms);
    this.parts.replicas.stopSmoothing();
  }

  end(): void {
    this.avatar.holdStill();
    this.parts.replicas.detach(0);
    this.parts.replicas.dropDetached();
    this.messages.close();
  }

  private changeWorld(): void {
    this.worldKey = this.currentWorld.key;
    this.parts.events.emit("worldChanged", this.currentWorld.world);
    this.parts.replicas.dropDetached();
  }

  private decide(verdict: wire.Verdict): void {
    const answer = verdict.motion ? readMotion(verdict.motion) : refusalOf(verdict.refusal);
    if (!this.avatar.applyWalkAnswer(verdict.command, answer)) this.messages.decide(verdict);
  }

  private applyGap({ settled, deferred, motion }: wire.Gap): void {
    const isLost = (command: bigint) => command <= settled && !deferred.includes(command);
    this.avatar.abandonWalks(isLost, readMotion(motion));
    this.messages.giveUp(isLost);
  }

  private takeSeat(own: wire.OwnSeat | undefined): void {
    const before = this.avatar.seat;
    this.avatar.takeSeat(readSeat(own?.seat, before), own?.motion && readMotion(own.motion));
    if ((own?.kind ?? 0) !== this.drivenKind) {
      this.drivenKind = own?.kind ?? 0;
      this.chooseRules();
    }
    if (this.avatar.seat !== before) this.parts.events.emit("ownSeatChanged", this.avatar);
  }

  private chooseRules(): void {
    const kind = this.messages.registry.kind(this.drivenKind || this.kind);
    this.sender.setRules(kind?.movement ?? this.currentWorld.world.movement);
  }

  private confirm(state?: wire.State): void {
    const { prediction } = this.parts;
    const { registry } = this.messages;
    if (state && !state.partial) {
      this.kind = state.kind;
      this.chooseRules();
    }
    prediction.confirm(prediction.confirmed.after(state, registry));
  }
}
