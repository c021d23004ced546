import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "../gen/plesio/v1/wire_pb.js";
import type { Connection } from "./connection.js";

/** A little less than a server takes at once. */
const MAX_RESENT = { commands: 1_900, bytes: 2_000_000 };
/** Twice what a server takes, so this is reached only on a dead link. */
const MAX_KEPT = { commands: 4_096, bytes: 4 << 20 };
/** Half of what a server takes in one frame. */
const FULL_BYTES = 32 << 10;

type Kind = Exclude<MessageInitShape<typeof wire.CommandSchema>, wire.Command>["kind"];

interface Sized {
  readonly command: wire.Command;
  readonly bytes: number;
}

/** Numbers this client's commands, sends them, and keeps each until it is settled, to send it again on a resume. */
export class Uplink {
  /** The world time of the last action. */
  actedMs = -Infinity;
  private readonly unsettled: Sized[] = [];
  private unsettledBytes = 0;
  private frame: wire.Command[] = [];
  private frameBytes = 0;
  private formerAnsweredMs = 0;

  constructor(
    private connection: Connection | undefined,
    private lastCommand: bigint,
  ) {}

  /** When a connection that carried commands last answered a ping, on the client's clock. */
  get answeredMs(): number {
    return this.connection?.answeredMs ?? this.formerAnsweredMs;
  }

  /** Why the client must end, if too much is kept. Without a connection, that is more than could be sent again. */
  get overflow(): string | undefined {
    const { commands, bytes } = this.connection ? MAX_KEPT : MAX_RESENT;
    if (this.unsettled.length <= commands && this.unsettledBytes <= bytes) return undefined;
    const plight = this.connection ? "had no verdict from the server" : "were waiting for the connection to come back";
    return `over ${commands} commands, or ${bytes} bytes of them, ${plight}`;
  }

  /** Adds a command to the next frame, and returns its number. */
  add(kind: Kind): bigint {
    const command = create(wire.CommandSchema, { number: this.lastCommand + 1n, kind });
    const sized = { command, bytes: toBinary(wire.CommandSchema, command).length };
    if (command.kind.case === "send") this.actedMs = Math.max(this.actedMs, Number(command.kind.value.seenMs));
    this.unsettled.push(sized);
    this.unsettledBytes += sized.bytes;
    this.write(sized);
    return ++this.lastCommand;
  }

  flush(): void {
    if (this.frame.length > 0) this.connection?.send({ commands: this.frame });
    this.frame = [];
    this.frameBytes = 0;
  }

  settle(command: bigint): void {
    while (this.unsettled[0] && this.unsettled[0].command.number <= command) {
      this.unsettledBytes -= this.unsettled[0].bytes;
      this.unsettled.shift();
    }
  }

  /** From now on commands are only kept. */
  interrupt(): void {
    this.formerAnsweredMs = this.answeredMs;
    this.connection = undefined;
  }

  hasAllAfter(settled: bigint): boolean {
    return settled >= this.lastCommand - BigInt(this.unsettled.length) && settled <= this.lastCommand;
  }

  /** Sends the commands after `settled` again, under their numbers. */
  resume(next: Connection, settled: bigint): void {
    this.connection = next;
    this.settle(settled);
    for (const sized of this.unsettled) this.write(sized);
    this.flush();
  }

  /** Forgets all commands, and counts on from `settled`. */
  restart(next: Connection, settled: bigint): void {
    this.connection = next;
    this.settle(this.lastCommand);
    this.lastCommand = settled;
  }

  private write({ command, bytes }: Sized): void {
    if (!this.connection) return;
    if (command.kind.case === "send") this.connection.caches.sent(command.kind.value);
    this.frame.push(command);
    this.frameBytes += bytes;
    if (this.frameBytes >= FULL_BYTES) this.flush();
  }
}
