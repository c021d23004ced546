import type { CharacterName, Entity, Json } from "./api/responses.js";
import { number, shortName, timeOfDay } from "./format.js";
import { CharacterLinks } from "./players/links.js";
import { Chips, Fact, Facts, Value } from "./widgets.js";

/** Where an entity is, and all that the game keeps on it. */
export function EntityFacts({ entity, names }: { entity: Entity; names: CharacterName[] }) {
  const { visibility, timers, rides } = entity;
  return (
    <>
      <Facts>
        <Fact name="Zone">
          {entity.column}, {entity.row} of <bdi>{entity.world}</bdi>
        </Fact>
        <Fact name="Position">{[entity.x, entity.y, entity.z].map((metres) => metres.toFixed(1)).join(", ")}</Fact>
        <Fact name="Speed">
          {Math.hypot(entity.vx, entity.vy).toFixed(1)} of {number(entity.max_speed)} m/s
        </Fact>
        <Fact name="Seen from">{number(entity.view_radius)} m</Fact>
        {rides.length > 0 && (
          <Fact name="Rides">
            <Chips of={rides.map((ride) => describeRide(ride, entity.id))} />
          </Fact>
        )}
        {(visibility.exclusive || visibility.players.length > 0) && (
          <Fact name={visibility.exclusive ? "Seen only by" : "Hidden from"}>
            <CharacterLinks ids={visibility.players} names={names} />
          </Fact>
        )}
        {timers.length > 0 && (
          <Fact name="Timers">
            <Chips of={timers.map((timer) => `${shortName(timer.type)} at ${timeOfDay(timer.due_ms)}`)} />
          </Fact>
        )}
      </Facts>
      {entity.kind && <h3>{entity.kind}</h3>}
      <State of={entity.state} />
    </>
  );
}

function describeRide({ rider, carrier, seat, driving }: Entity["rides"][number], id: string): string {
  if (rider === id) return `${driving ? "drives" : "rides"} ${carrier} in ${seat}`;
  return `${driving ? "driven by" : "carries"} ${rider} in ${seat}`;
}

export function State({ of }: { of: Json }) {
  if (typeof of !== "object" || of === null) return <Value of={of} />;
  return (
    <Facts>
      {Object.entries(of).map(([field, value]) => (
        <Fact key={field} name={field}>
          <Value of={value} />
        </Fact>
      ))}
    </Facts>
  );
}
