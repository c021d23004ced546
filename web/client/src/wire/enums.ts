// The wire's enumerations, as the strings that a game sees. Later servers may send values that this version lacks.
import * as wire from "../gen/plesio/v1/wire_pb.js";

/** Why the server has refused a command, such as "TOO_FAST" or "BY_RULE". */
export type Refusal = keyof typeof wire.Refusal;

/** Why the server has ended a session, such as "LOGIN_REFUSED". */
export type Farewell = keyof typeof wire.Farewell;

export const refusalOf = (value: wire.Refusal): Refusal =>
  (wire.Refusal[value] as Refusal | undefined) ?? "UNSPECIFIED";

export const farewellOf = (value: wire.Farewell): Farewell =>
  (wire.Farewell[value] as Farewell | undefined) ?? "UNSPECIFIED";
