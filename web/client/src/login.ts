import { create, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "./gen/plesio/v1/wire_pb.js";
import { finite, type Point } from "./geometry/vec3.js";
import type { Transport } from "./net/transport.js";

const PROTOCOL_VERSION = 1;
const CAPABILITIES = wire.CapabilitySchema.values.map(({ number }) => number).filter((number) => number > 0);
const MAX_VERSION_CHARACTERS = 64;
const MAX_PAYLOAD_BYTES = 4_096;

/** Who logs in, and how. */
export type Login = (
  | {
      /** A name of 1 to 64 characters, where the server lets guests in. */
      guest: string;
      token?: undefined;
    }
  | {
      /** A JSON Web Token from the game's account service. */
      token: string;
      guest?: undefined;
    }
) & {
  /** For the game's login rule: the version of the game's client. */
  clientVersion?: string;
  /** For the game's login rule: an encoded message of the game's, such as the choice of a character. */
  payload?: Uint8Array;
  /** Where to start. Only a server with `world.free-spawn` honours it. */
  spawnAt?: Point;
  /** How long to go on trying while the nodes are full or stopping. The default is a minute, and zero is one round. */
  retryForMs?: number;
  /** How long to try to resume a lost connection. The default is five minutes, and zero is never. */
  resumeForMs?: number;
  /**
   * Further nodes to try, which a server has named: an earlier client's `otherNodes`, or the answer to `GET /nodes`.
   * Those that are not safe to follow from the first address are left out.
   */
  otherNodes?: readonly string[];
  /** The default is `webSocket`. */
  transport?: Transport;
};

/** A validated login. */
export class Credentials {
  readonly spawnAt;
  readonly retryForMs;
  readonly resumeForMs;
  private readonly first: wire.Hello;

  constructor(login: Login) {
    const { guest, token, clientVersion = "", payload = new Uint8Array() } = login;
    const value = guest ?? token;
    if (typeof value !== "string" || typeof guest === typeof token) {
      throw new TypeError("a login has either a guest's name or a token, as a string");
    }
    if (Array.from(clientVersion).length > MAX_VERSION_CHARACTERS) {
      throw new RangeError(`a client's version has at most ${MAX_VERSION_CHARACTERS} characters: ${clientVersion}`);
    }
    if (!ArrayBuffer.isView(payload)) throw new TypeError("a login's payload is bytes, as toBinary makes them");
    if (payload.length > MAX_PAYLOAD_BYTES) {
      throw new RangeError(`a login's payload has at most ${MAX_PAYLOAD_BYTES} bytes, not ${payload.length}`);
    }
    this.first = create(wire.HelloSchema, {
      version: PROTOCOL_VERSION,
      capabilities: CAPABILITIES,
      login: { case: guest === undefined ? "token" : "guestName", value },
      clientVersion,
      payload,
    });
    this.spawnAt = login.spawnAt && finite("spawn position", login.spawnAt);
    this.retryForMs = duration("retryForMs", login.retryForMs ?? 60_000);
    this.resumeForMs = duration("resumeForMs", login.resumeForMs ?? 300_000);
  }

  /** The first message of a connection. With a ticket, it resumes the session. */
  hello(ticket?: Uint8Array): MessageInitShape<typeof wire.HelloSchema> {
    if (!ticket) return this.first;
    return { ...this.first, login: { case: "resume", value: create(wire.ResumeSchema, { ticket }) } };
  }
}

function duration(name: string, ms: number): number {
  if (!(ms >= 0)) throw new RangeError(`${name} must be zero or more, not ${ms}`);
  return ms;
}
