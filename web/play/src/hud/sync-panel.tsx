import { SMOOTHERS, SYNCS, type Smoother, type Sync } from "@plesio/client";
import type { Game } from "../game/game.js";
import { HISTORY } from "../game/gauges.js";
import type { Lobby } from "../game/lobby.js";
import { Choice, Section, Slider, Toggle } from "./widgets.js";

/** Latency and jitter, each way. */
const LINKS = { direct: [0, 0], broadband: [20, 10], overseas: [120, 20], awful: [250, 150] } as const;
const LINK_NAMES = Object.keys(LINKS) as (keyof typeof LINKS)[];

const METHODS: Record<Sync, string> = {
  predictive: "You move and act at once. If the server refuses, you are pulled or rolled back.",
  verified: "Each walk and action waits a round trip, and every screen then shows the same.",
  adaptive: "You move at once. The ping decides whether an action waits for its verdict:",
};

const CURVES: Record<Smoother, string> = {
  snap: "Others jump to each new track.",
  linear: "Others run straight to where they will soon be.",
  quadratic: "Others curve away from the way they were going.",
  cubic: "Others curve out of the old track and into the new.",
  blend: "Others fade from the old track to the new.",
};

function Readings({ game: { client, gauges, wire } }: { game: Game }) {
  const { pings } = gauges;
  const most = Math.max(100, ...pings) * 1.15;
  const first = HISTORY - pings.length;
  const curve = pings.map((ping, index) => `${first + index},${30 - (28 * ping) / most}`).join(" ");
  const figures = {
    "motions/s": gauges.perSecond("motions").toFixed(1),
    unverified: client.avatar?.unverified.length,
    "in view": client.replicas.size,
    "kB/s down": (gauges.perSecond("bytes") / 1000).toFixed(1),
    corrections: gauges.corrections,
    rollbacks: gauges.rollbacks,
  };
  return (
    <section class="readings" aria-label="Readings">
      <p class="ping">
        <b>{Math.round(client.pingMs)}</b> ms <small>ping to {new URL(wire.url).host}</small>
      </p>
      <svg viewBox={`0 0 ${HISTORY - 1} 32`} preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`${first},32 ${curve} ${HISTORY - 1},32`} />
        <polyline points={curve} />
      </svg>
      <dl>
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd aria-label={name}>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function SyncPanel({ lobby, game }: { lobby: Lobby; game: Game }) {
  const { dials, client, wire } = game;
  const { threshold = 0.25, allowance = 0 } = client.world?.movement ?? {};
  return (
    <aside class="panel card" aria-label="Sync">
      <Readings game={game} />
      <Section title="Network, each way">
        <Choice
          choices={LINK_NAMES}
          chosen={LINK_NAMES.find((name) => LINKS[name][0] === dials.latencyMs && LINKS[name][1] === dials.jitterMs)}
          choose={(name) => ([dials.latencyMs, dials.jitterMs] = LINKS[name])}
        />
        <Slider
          label="Latency"
          unit="ms"
          value={dials.latencyMs}
          max={400}
          step={5}
          set={(ms) => (dials.latencyMs = ms)}
        />
        <Slider
          label="Jitter"
          unit="ms"
          value={dials.jitterMs}
          max={200}
          step={5}
          set={(ms) => (dials.jitterMs = ms)}
        />
        {client.pingMs < 2 * dials.latencyMs - 5 && (
          <p class="note">The delay is on. The ping is the best of the last 16 seconds, so it follows later.</p>
        )}
      </Section>
      <Section title="Sync method">
        <Choice choices={SYNCS} chosen={dials.method} choose={(method) => (dials.method = method)} />
        <p class="note">
          {METHODS[dials.method]}{" "}
          {dials.method === "adaptive" && <b>{client.isPredicting ? "not now." : "it does now."}</b>}
        </p>
      </Section>
      <Section title="Dead reckoning">
        <Choice choices={SMOOTHERS} chosen={dials.smoother} choose={(smoother) => (dials.smoother = smoother)} />
        <p class="note">{CURVES[dials.smoother]}</p>
        <Slider
          label="Threshold"
          unit="m"
          value={dials.threshold ?? threshold}
          min={0.02}
          max={Math.max(threshold, allowance / 2, 0.03)}
          step={0.01}
          set={(metres) => (dials.threshold = metres)}
        />
        <p class="note">How far your ghost strays before you send a motion.</p>
      </Section>
      <Section title="Show">
        <div class="toggles">
          <Toggle label="Ghosts" isOn={dials.showsGhosts} set={(isOn) => (dials.showsGhosts = isOn)} />
          <Toggle label="View radius" isOn={dials.showsRadius} set={(isOn) => (dials.showsRadius = isOn)} />
          <Toggle label="Zone borders" isOn={dials.showsZones} set={(isOn) => (dials.showsZones = isOn)} />
        </div>
        {dials.showsGhosts && (
          <p class="note legend">
            <span class="ghost">ghost</span> <span class="motion">motion</span>
            <span class="unverified">unverified</span> <span class="drawn">as drawn</span>
          </p>
        )}
      </Section>
      <Section title="Try">
        <div class="toggles">
          <Toggle label="Speed hack" isOn={dials.cheats} set={(isOn) => (dials.cheats = isOn)} />
          <button onClick={() => wire.cut()}>Cut the link</button>
          <button
            title="See yourself as others do"
            onClick={() => open(lobby.secondWindow(), "_blank", "popup,noopener")}
          >
            Second player
          </button>
        </div>
      </Section>
    </aside>
  );
}
