import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Connection } from "./connection.js";

/** A little less than the burst that a server accepts. */
const MAX_RESENT = { commands: 1_900, bytes: 2_000_000 };
/** Twice what a server accepts without a verdict, so this is reached only on a dead link. */
const MAX_KEPT = { commands: 4_096, bytes: 4 << 20 };
/** Half of the largest packet that a server accepts. */
const FLUSH_BYTES = 32 << 10;

type Kind = Exclude<MessageInitShape<typeof wire.CommandSchema>, wire.Command>["kind"];

interface Sized {
  readonly command: wire.Command;
  readonly bytes: number;
}

/**
 * Gives commands their sequence numbers and sends them. It keeps each until it is acknowledged, to resend on a resume.
 */
export class CommandSender {
  /** The world time of the last action. */
  actedMs = -Infinity;
  private readonly unacknowledged: Sized[] = [];
  private unacknowledgedBytes = 0;
  private packet: wire.Command[] = [];
  private packetBytes = 0;
  private formerAnsweredMs = 0;

  constructor(
    private connection: Connection | undefined,
    private lastCommand: bigint,
  ) {}

  /** When a connection that carried commands last answered a ping, on the client's clock. */
  get answeredMs(): number {
    return this.connection?.answeredMs ?? this.formerAnsweredMs;
  }

  /**
   * The reason to disconnect if too many commands are unacknowledged. While offline, the limit is what can be resent.
   */
  get overflow(): string | undefined {
    const { commands, bytes } = this.connection ? MAX_KEPT : MAX_RESENT;
    if (this.unacknowledged.length <= commands && this.unacknowledgedBytes <= bytes) return undefined;
    const problem = this.connection ? "had no verdict from the server" : "were waiting for the connection to come back";
    return `over ${commands} commands, or ${bytes} bytes of them, ${problem}`;
  }

  /** Adds a command to the next packet, and returns its sequence number. */
  add(kind: Kind): bigint {
    const command = create(wire.CommandSchema, { number: this.lastCommand + 1n, kind });
    const sized = { command, bytes: toBinary(wire.CommandSchema, command).length };
    if (command.kind.case === "send") this.actedMs = Math.max(this.actedMs, Number(command.kind.value.seenMs));
    this.unacknowledged.push(sized);
    this.unacknowledgedBytes += sized.bytes;
    this.write(sized);
    return ++this.lastCommand;
  }

  flush(): void {
    if (this.packet.length > 0) this.connection?.send({ commands: this.packet });
    this.packet = [];
    this.packetBytes = 0;
  }

  acknowledge(command: bigint): void {
    while (this.unacknowledged[0] && this.unacknowledged[0].command.number <= command) {
      this.unacknowledgedBytes -= this.unacknowledged[0].bytes;
      this.unacknowledged.shift();
    }
  }

  /** World time has stepped back to this. The server has dated no action later. */
  stepBack(worldMs: number): void {
    this.actedMs = Math.min(this.actedMs, worldMs);
  }

  /** From now on commands are queued, and not sent. */
  interrupt(): void {
    this.formerAnsweredMs = this.answeredMs;
    this.connection = undefined;
  }

  hasAllAfter(acknowledged: bigint): boolean {
    return acknowledged >= this.lastCommand - BigInt(this.unacknowledged.length) && acknowledged <= this.lastCommand;
  }

  /** Resends the commands after the last acknowledged one, with their original sequence numbers. */
  resume(next: Connection, acknowledged: bigint): void {
    this.connection = next;
    this.acknowledge(acknowledged);
    for (const sized of this.unacknowledged) this.write(sized);
    this.flush();
  }

  /** Drops all commands, and continues the numbering after the server's last acknowledged one. */
  restart(next: Connection, acknowledged: bigint): void {
    this.connection = next;
    this.acknowledge(this.lastCommand);
    this.lastCommand = acknowledged;
  }

  private write({ command, bytes }: Sized): void {
    if (!this.connection) return;
    if (command.kind.case === "send") this.connection.caches.sent(command.kind.value);
    this.packet.push(command);
    this.packetBytes += bytes;
    if (this.packetBytes >= FLUSH_BYTES) this.flush();
  }
}
