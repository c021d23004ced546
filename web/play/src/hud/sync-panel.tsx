import { SMOOTHERS, SYNCS, type Smoother, type Sync } from "@plesio/client";
import type { Game } from "../game/game.js";
import { HISTORY } from "../game/net-stats.js";
import type { LoginController } from "../game/login-controller.js";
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

function Readings({ game: { client, stats, network } }: { game: Game }) {
  const { pings } = stats;
  const most = Math.max(100, ...pings) * 1.15;
  const first = HISTORY - pings.length;
  const curve = pings.map((ping, index) => `${first + index},${30 - (28 * ping) / most}`).join(" ");
  const readings = {
    "motions/s": stats.perSecond("motions").toFixed(1),
    unverified: client.avatar?.unverified.length,
    "in view": client.replicas.size,
    "kB/s down": (stats.perSecond("bytes") / 1000).toFixed(1),
    corrections: stats.corrections,
    rollbacks: stats.rollbacks,
  };
  return (
    <section class="readings" aria-label="Readings">
      <p class="ping">
        <b>{Math.round(client.pingMs)}</b> ms <small>ping to {new URL(network.url).host}</small>
      </p>
      <svg viewBox={`0 0 ${HISTORY - 1} 32`} preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`${first},32 ${curve} ${HISTORY - 1},32`} />
        <polyline points={curve} />
      </svg>
      <dl>
        {Object.entries(readings).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd aria-label={name}>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function SyncPanel({ loginController, game }: { loginController: LoginController; game: Game }) {
  const { settings, client, network } = game;
  const { threshold = 0.25, allowance = 0 } = client.world?.movement ?? {};
  return (
    <aside class="panel card" aria-label="Sync">
      <Readings game={game} />
      <Section title="Network, each way">
        <Choice
          choices={LINK_NAMES}
          chosen={LINK_NAMES.find(
            (name) => LINKS[name][0] === settings.latencyMs && LINKS[name][1] === settings.jitterMs,
          )}
          choose={(name) => ([settings.latencyMs, settings.jitterMs] = LINKS[name])}
        />
        <Slider
          label="Latency"
          unit="ms"
          value={settings.latencyMs}
          max={400}
          step={5}
          set={(ms) => (settings.latencyMs = ms)}
        />
        <Slider
          label="Jitter"
          unit="ms"
          value={settings.jitterMs}
          max={200}
          step={5}
          set={(ms) => (settings.jitterMs = ms)}
        />
        {client.pingMs < 2 * settings.latencyMs - 5 && (
          <p class="note">The delay is on. The ping is the best of the last 16 seconds, so it follows later.</p>
        )}
      </Section>
      <Section title="Sync method">
        <Choice choices={SYNCS} chosen={settings.method} choose={(method) => (settings.method = method)} />
        <p class="note">
          {METHODS[settings.method]}{" "}
          {settings.method === "adaptive" && <b>{client.isPredicting ? "not now." : "it does now."}</b>}
        </p>
      </Section>
      <Section title="Dead reckoning">
        <Choice choices={SMOOTHERS} chosen={settings.smoother} choose={(smoother) => (settings.smoother = smoother)} />
        <p class="note">{CURVES[settings.smoother]}</p>
        <Slider
          label="Threshold"
          unit="m"
          value={settings.threshold ?? threshold}
          min={0.02}
          max={Math.max(threshold, allowance / 2, 0.03)}
          step={0.01}
          set={(metres) => (settings.threshold = metres)}
        />
        <p class="note">How far your extrapolated position may drift before you send a motion.</p>
      </Section>
      <Section title="Show">
        <div class="toggles">
          <Toggle
            label="Extrapolation"
            isOn={settings.showsExtrapolation}
            set={(isOn) => (settings.showsExtrapolation = isOn)}
          />
          <Toggle label="View radius" isOn={settings.showsRadius} set={(isOn) => (settings.showsRadius = isOn)} />
          <Toggle label="Zone borders" isOn={settings.showsZones} set={(isOn) => (settings.showsZones = isOn)} />
        </div>
        {settings.showsExtrapolation && (
          <p class="note legend">
            <span class="extrapolated">extrapolated</span> <span class="motion">motion</span>
            <span class="unverified">unverified</span> <span class="drawn">as drawn</span>
          </p>
        )}
      </Section>
      <Section title="Try">
        <div class="toggles">
          <Toggle label="Speed hack" isOn={settings.cheats} set={(isOn) => (settings.cheats = isOn)} />
          <button onClick={() => network.cut()}>Cut the link</button>
          <button
            title="See yourself as others do"
            onClick={() => open(loginController.secondWindow(), "_blank", "popup,noopener")}
          >
            Second player
          </button>
        </div>
      </Section>
    </aside>
  );
}
