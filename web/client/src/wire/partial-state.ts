import { BinaryReader } from "@bufbuild/protobuf/wire";
import { concatBytes } from "@noble/hashes/utils.js";
import type * as wire from "../gen/plesio/v1/wire_pb.js";

/** A pseudo field number for trailing bytes that are not a field. They stay last, for the game's parser to reject. */
const UNREADABLE = 2 ** 31;

/** Applies a partial state. The fields are sorted by number, so that equal states have equal bytes. */
export function mergeState(before: Uint8Array, partial: wire.State): Uint8Array {
  const fields = split(before);
  for (const number of partial.cleared) fields.delete(number);
  for (const [number, parts] of split(partial.fields)) fields.set(number, parts);
  return concatBytes(...[...fields].sort(([a], [b]) => a - b).flatMap(([, parts]) => parts));
}

/** Splits an encoded message by field number. Each part includes its tag, and a list or a map has several. */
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
