import type { Action, Refusal } from "@plesio/client";

export const refusalText = (refusal?: Refusal): string => (refusal ?? "refused").toLowerCase().replaceAll("_", " ");

export const reasonOf = ({ reason, refusal }: Action): string => reason || refusalText(refusal);

/**
 * Whether an action may or may not have taken effect. A timeout arrives as a refusal, but it only says that the rule
 * gave no verdict in time: a transaction can still commit, and a verdict can be lost in a crash.
 */
export const isOutcomeUnknown = ({ status, refusal }: Action): boolean =>
  status === "unknown" || refusal === "TIMED_OUT";
