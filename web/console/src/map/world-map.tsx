import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Entity, EntityWithNames, Ground, Worlds } from "../api/responses.js";
import { usePoll, type Polled } from "../api/use-poll.js";
import { EntityFacts } from "../entity.js";
import { count, shortName } from "../format.js";
import { linkTo } from "../route.js";
import { Card, submitting, ErrorMessage } from "../widgets.js";
import type { Point } from "./area.js";
import type { Scene } from "./map-renderer.js";
import { MapView } from "./map-view.js";

/** The choice of a world, its map, and the state of the entity that is selected. */
export function WorldMap({ selected }: { selected?: string }) {
  const [{ world, target }, setPlace] = useState<{ world: string; target?: Point }>({ world: "main" });
  const [colourBy, setColourBy] = useState<Scene["colourBy"]>("node");
  const worlds = usePoll<Worlds>("worlds", 5000);
  const ground = usePoll<Ground>(`maps/${world.split("/")[0] ?? world}`, Infinity);
  const entity = usePoll<EntityWithNames>(selected && `entities/${selected}`, 1000);

  // An entity that was clicked is in view already. One that came by its id has to be found.
  const found = useRef<string | undefined>(undefined);
  const locate = ({ world, x, y }: Entity) => setPlace({ world, target: { x, y } });
  useLayoutEffect(() => {
    if (entity.data && found.current !== selected) locate(entity.data);
    if (entity.data || !selected) found.current = selected;
  }, [entity.data, selected]);
  const pick = (id: string) => {
    found.current = id;
    location.hash = linkTo("overview", id);
  };

  const listed = worlds.data?.worlds ?? [];
  const tools = (
    <span class="tools">
      <select aria-label="World" value={world} onChange={(event) => setPlace({ world: event.currentTarget.value })}>
        {listed.map((one) => (
          <option key={one.world} value={one.world}>
            {one.world} ({count(one.players, "player")})
          </option>
        ))}
        {!listed.some((one) => one.world === world) && <option value={world}>{world}</option>}
      </select>
      <span class="switch" role="group" aria-label="Colour zones">
        {(["node", "load"] as const).map((by) => (
          <button key={by} aria-pressed={by === colourBy} onClick={() => setColourBy(by)}>
            By {by}
          </button>
        ))}
      </span>
      <form onSubmit={submitting((field) => (location.hash = linkTo("overview", field("entity").trim())))}>
        <input
          name="entity"
          aria-label="Entity id"
          placeholder="Entity id"
          pattern="\s*\d{1,19}\s*"
          title="Digits only"
        />
      </form>
    </span>
  );
  return (
    <Card title="World" class="world" tools={tools}>
      {worlds.data && ground.data ? (
        <MapView key={world} worlds={worlds.data} ground={ground.data} {...{ world, colourBy, selected, target, pick }}>
          {selected && <Inspector id={selected} entity={entity} locate={locate} />}
        </MapView>
      ) : (
        <div class="stage">
          <div class="surface">
            <ErrorMessage cause={worlds.error ?? ground.error} />
          </div>
        </div>
      )}
    </Card>
  );
}

function Inspector(props: { id: string; entity: Polled<EntityWithNames>; locate: (entity: Entity) => void }) {
  const { data, error } = props.entity;
  return (
    <aside class="inspector" aria-label="Entity">
      <header>
        <h2>
          <bdi>{data ? data.name || shortName(data.kind) : "Entity"}</bdi>
        </h2>
        <a class="button" href={linkTo("overview")} aria-label="Close">
          ×
        </a>
      </header>
      <code class="id">{props.id}</code>
      <ErrorMessage cause={error} />
      {data && (
        <>
          <span class="tools">
            <button onClick={() => props.locate(data)}>Centre</button>
            {data.player && (
              <a class="button" href={linkTo("players", data.id)}>
                Open the player
              </a>
            )}
          </span>
          <EntityFacts entity={data} names={data.characters} />
        </>
      )}
    </aside>
  );
}
