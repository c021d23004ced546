import type { Action, Refusal } from "@plesio/client";

export const inWords = (refusal?: Refusal): string => (refusal ?? "refused").toLowerCase().replaceAll("_", " ");

export const reasonOf = ({ reason, refusal }: Action): string => reason || inWords(refusal);
