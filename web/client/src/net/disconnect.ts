import type * as wire from "../gen/plesio/v1/wire_pb.js";
import { farewellOf, type Farewell } from "../wire/enums.js";

/** Why a connection ended. */
export interface Disconnect {
  /** The server's reason. There is none if the link broke, or this end closed it. */
  readonly farewell?: Farewell;
  /** The cause in words, for people and logs. */
  readonly detail: string;
  /** How long the server has asked the client to wait before it tries that node again. */
  readonly retryAfterMs?: number;
}

const RESUMABLE: readonly (Farewell | undefined)[] = [undefined, "TIMED_OUT", "UNAVAILABLE", "SHUTTING_DOWN", "FULL"];

export const readGoodbye = ({ reason, detail, retryAfterMs }: wire.Goodbye): Disconnect => ({
  farewell: farewellOf(reason),
  detail,
  retryAfterMs: retryAfterMs || undefined,
});

/** Whether the session can be resumed after a connection has ended for this cause. */
export const isResumable = (cause: Disconnect): boolean => RESUMABLE.includes(cause.farewell);
