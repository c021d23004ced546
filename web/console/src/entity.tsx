import type { Entity, Json } from "./api/answers.js";
import { number, shortName, timeOfDay } from "./format.js";
import { linkTo } from "./route.js";
import { Chips, Fact, Facts, Value } from "./widgets.js";

export const PlayerLinks = ({ ids }: { ids: string[] }) => (
  <Chips
    of={ids.map((id) => (
      <a key={id} href={linkTo("players", id)}>
        {id}
      </a>
    ))}
  />
);

/** Where an entity is, and all that the game keeps on it. */
export function EntityFacts({ entity }: { entity: Entity }) {
  const { visibility, timers } = entity;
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
        {(visibility.exclusive || visibility.players.length > 0) && (
          <Fact name={visibility.exclusive ? "Seen only by" : "Hidden from"}>
            <PlayerLinks ids={visibility.players} />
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

function State({ of }: { of: Json }) {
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
