import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Entities, Ground, Worlds, Zone, Zones } from "../api/responses.js";
import { withQuery } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { loadColour } from "../cluster/colours.js";
import { count, number, percent } from "../format.js";
import { NodeName, Swatch, ErrorMessage } from "../widgets.js";
import { areaOf, contains, entityPauseMs, formatArea, type Area, type Point } from "./area.js";
import { NPC_COLOUR, PLAYER_COLOUR, STALLED_COLOUR, type Scene } from "./map-renderer.js";
import { Viewport } from "./viewport.js";

const KEYS: Record<string, (viewport: Viewport) => void> = {
  ArrowLeft: (viewport) => viewport.pan(-80, 0),
  ArrowRight: (viewport) => viewport.pan(80, 0),
  ArrowUp: (viewport) => viewport.pan(0, -80),
  ArrowDown: (viewport) => viewport.pan(0, 80),
  "+": (viewport) => viewport.zoomBy(2),
  "-": (viewport) => viewport.zoomBy(0.5),
};

interface Props {
  world: string;
  worlds: Worlds;
  ground: Ground;
  colourBy: Scene["colourBy"];
  selected?: string;
  /** The map centres on this point whenever it changes. */
  target?: Point;
  pick: (id: string) => void;
  children: ComponentChildren;
}

/** One world's map with its legend. It asks for the zones, and for the entities once they are near enough. */
export function MapView({ world, worlds, ground, colourBy, selected, target, pick, children }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewport = useRef<Viewport | undefined>(undefined);
  const [view, setView] = useState<Area>();
  const [pointer, setPointer] = useState<Point>();

  const awake = usePoll<Zones>(withQuery("zones", { world }), 2000);
  const zones = awake.data?.zones;
  const pauseMs = view && zones && entityPauseMs(view, zones, worlds.zone_size);
  const showsEntities = pauseMs !== undefined;
  const route = view && showsEntities ? withQuery("entities", { world, area: formatArea(view) }) : undefined;
  const entities = usePoll<Entities>(route, pauseMs ?? Infinity, world);

  useLayoutEffect(() => {
    const made = (viewport.current = canvas.current
      ? new Viewport(canvas.current, ground, worlds, setView)
      : undefined);
    return () => made?.close();
  }, []);
  useLayoutEffect(() => target && viewport.current?.closeIn(target), [target]);
  useLayoutEffect(() => viewport.current?.showEntities(entities.data?.entities ?? []), [entities.data]);
  useLayoutEffect(
    () => viewport.current?.show({ zones: zones ?? [], colourBy, showsEntities, selected }),
    [zones, colourBy, showsEntities, selected],
  );

  const click = (event: MouseEvent) => {
    const point = viewport.current?.pointOf(event);
    if (!point) return;
    const entity = viewport.current?.entityAt(point);
    if (entity) pick(entity.id);
    else if (!showsEntities) viewport.current?.closeIn(point);
    setPointer(point);
  };
  const press = (event: KeyboardEvent) => {
    const act = KEYS[event.key];
    if (!act || !viewport.current || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(viewport.current);
  };
  const pointed = pointer && zones?.find((zone) => contains(areaOf(zone, worlds.zone_size), pointer));

  return (
    <>
      <div class="stage">
        <div class="surface">
          <canvas
            ref={canvas}
            role="img"
            aria-label={`Map of ${world}`}
            tabIndex={0}
            onClick={click}
            onKeyDown={press}
            onMouseMove={(event) => setPointer(viewport.current?.pointOf(event))}
            onMouseLeave={() => setPointer(undefined)}
          />
          <div class="zoom">
            <button aria-label="Zoom in" onClick={() => viewport.current?.zoomBy(2)}>
              +
            </button>
            <button aria-label="Zoom out" onClick={() => viewport.current?.zoomBy(0.5)}>
              −
            </button>
            <button aria-label="Show the whole world" onClick={() => viewport.current?.showAll()}>
              <svg viewBox="0 0 14 14">
                <path d="M1 5V1h4M9 1h4v4M13 9v4H9M5 13H1V9" />
              </svg>
            </button>
          </div>
          {pointed && <ZoneNote zone={pointed} />}
          <ErrorMessage cause={awake.error ?? entities.error} />
        </div>
        {children}
      </div>
      <footer>
        <Legend zones={zones ?? []} colourBy={colourBy} showsEntities={showsEntities} />
        <span class="faint">{awake.data && caption(awake.data, showsEntities, entities.data)}</span>
      </footer>
    </>
  );
}

function caption({ zones, more }: Zones, showsEntities: boolean, response: Entities | undefined): string {
  if (zones.length === 0) return "No zone is awake";
  const awake = more ? `The ${number(zones.length)} fullest zones` : `${count(zones.length, "zone")} awake`;
  if (!showsEntities) return `${awake} · zoom in for entities`;
  if (!response) return awake;
  const { total, entities } = response;
  const shown = total > entities.length ? `${number(entities.length)} of ` : "";
  return `${shown}${number(total)} ${total === 1 ? "entity" : "entities"} in view`;
}

const ZoneNote = ({ zone }: { zone: Zone }) => (
  <p class="zone-note" role="tooltip">
    <b>
      Zone {zone.column}, {zone.row}
    </b>
    <NodeName address={zone.node} />
    {zone.stalled
      ? "Too far behind to answer"
      : `${count(zone.players, "player")}, ${count(zone.npcs, "NPC")}, load ${percent(zone.load)}`}
  </p>
);

function Legend({ zones, colourBy, showsEntities }: Scene) {
  const swatches: [name: string, colour: string][] = [];
  if (colourBy === "load") {
    for (const load of [0.001, 0.01, 0.1]) swatches.push([percent(load), loadColour(load)]);
    swatches.push(["100% of a thread", loadColour(1)]);
  }
  if (zones.some((zone) => zone.stalled)) swatches.push(["stalled", STALLED_COLOUR]);
  if (showsEntities) swatches.push(["player", PLAYER_COLOUR], ["NPC", NPC_COLOUR]);
  const nodes = colourBy === "node" ? [...new Set(zones.map((zone) => zone.node))].sort() : [];
  return (
    <ul class="legend">
      {nodes.map((address) => (
        <li key={address}>
          <NodeName address={address} />
        </li>
      ))}
      {swatches.map(([name, colour]) => (
        <li key={name}>
          <Swatch colour={colour} />
          {name}
        </li>
      ))}
    </ul>
  );
}
