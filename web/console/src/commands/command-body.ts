import type { Field } from "../api/responses.js";

/** Whether the operator types the field's JSON, as no one input fits it. */
export const takesJson = ({ type, repeated }: Field): boolean => repeated || ["message", "group", "map"].includes(type);

/**
 * A command's JSON from what was typed, without the fields that were left empty. No number is parsed on the way, as
 * that would round a 64-bit id.
 */
export function bodyOf(fields: Field[], typed: (field: Field) => string): string {
  const members = fields.flatMap((field) => {
    const text = field.type === "string" && !field.repeated ? typed(field) : typed(field).trim();
    if (text === "") return [];
    const isJson = takesJson(field) || field.type === "bool";
    try {
      if (isJson) JSON.parse(text);
    } catch (cause) {
      throw new Error(`the field ${field.name} is not JSON`, { cause });
    }
    return `${JSON.stringify(field.name)}:${isJson ? text : JSON.stringify(text)}`;
  });
  return `{${members.join()}}`;
}
