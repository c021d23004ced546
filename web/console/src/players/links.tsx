import type { CharacterName } from "../api/responses.js";
import { linkTo } from "../route.js";
import { Chips } from "../widgets.js";

/** A character by its name, or by its id if the store has none such, as after a deletion. */
export function CharacterLink({ id, names }: { id: string; names: CharacterName[] }) {
  const name = names.find((character) => character.id === id)?.name;
  if (name === undefined) return <span title="The store has no such character">character {id}</span>;
  return (
    <a href={linkTo("players", id)} title={id}>
      <bdi>{name}</bdi>
    </a>
  );
}

export const CharacterLinks = ({ ids, names }: { ids: string[]; names: CharacterName[] }) => (
  <Chips
    of={ids.map((id) => (
      <CharacterLink key={id} id={id} names={names} />
    ))}
  />
);
