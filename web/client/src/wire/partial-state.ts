import { BinaryReader } from "@bufbuild/protobuf/wire";
import { concatBytes } from "@noble/hashes/utils.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";

/** Stands for all bytes from the first that is not a field. They stay last, for the game's parser to refuse. */
const UNREADABLE = 2 ** 31;

/** A state's fields after a partial one. They are in the order of their numbers, so equal states have equal bytes. */
export function mergeState(before: Uint8Array, partial: wire.State): Uint8Array {
  const fields = split(before);
  for (const number of partial.cleared) fields.delete(number);
  for (const [number, parts] of split(partial.fields)) fields.set(number, parts);
  return concatBytes(...[...fields].sort(([a], [b]) => a - b).flatMap(([, parts]) => parts));
}

/** Each field with its tag; for a list or a map, all of its elements. */
function split(message: Uint8Array): Map<number, Uint8Array[]> {
  const fields = new Map<number, Uint8Array[]>();
  const reader = new BinaryReader(message);
  let start = 0;
  try {
    for (; start < message.length; start = reader.pos) {
      const [number, type] = reader.tag();
      reader.skip(type, number);
      const parts = fields.get(number) ?? [];
      parts.push(message.subarray(start, reader.pos));
      fields.set(number, parts);
    }
  } catch {
    fields.set(UNREADABLE, [message.subarray(start)]);
  }
  return fields;
}
