import type { Point } from "@plesio/client";
import { pick } from "../art/noise.js";
import { SyncSettings } from "./sync-settings.js";
import { Game } from "./game.js";

const NODES_TIMEOUT_MS = 3_000;

const newName = (): string =>
  [
    pick(["Bold", "Swift", "Wily", "Merry", "Stout", "Keen", "Quiet", "Lucky", "Wild", "Gentle"], Math.random()),
    pick(["Otter", "Heron", "Badger", "Wren", "Marten", "Hare", "Lynx", "Raven", "Stoat", "Finch"], Math.random()),
    10 + Math.floor(Math.random() * 90),
  ].join(" ");

function pointOf(text: string | null): Point | undefined {
  const [x = NaN, y = NaN] = text?.split(",").map(parseFloat) ?? [];
  return Number.isFinite(x + y) ? { x, y } : undefined;
}

/** The title screen's state: the player's name or token, and the nodes to try. It starts each login. */
export class LoginController {
  readonly settings = new SyncSettings();
  game?: Game;
  name: string;
  token = "";
  private isAsking = false;
  private lastNodes: readonly string[] = [];
  private readonly spawnAt?: Point;

  /** A `name` in the page's address skips the title, and `at` asks for a place to start. */
  constructor() {
    const query = new URLSearchParams(location.search);
    this.name = query.get("name") ?? newName();
    this.spawnAt = pointOf(query.get("at"));
    if (query.has("name")) void this.enter();
  }

  get isEntering(): boolean {
    return this.isAsking || (this.game !== undefined && !this.game.client.avatar && !this.game.client.disconnectCause);
  }

  async enter(): Promise<void> {
    if (this.isEntering) return;
    this.isAsking = true;
    // For the login only, in case the page's own node is full or down. After that, the client maintains the list.
    const otherNodes = await askForNodes().catch(() => this.lastKnownNodes());
    this.isAsking = false;
    const own = new URL("play", location.href).href.replace("http", "ws");
    const [token, guest] = [this.token.trim(), this.name.trim()];
    const login = { ...(token ? { token } : { guest }), spawnAt: this.spawnAt, otherNodes };
    this.game = new Game(own, login, this.settings);
    // A reload then comes back as the same character.
    if (!token) history.replaceState(null, "", `?${new URLSearchParams({ name: guest }).toString()}`);
  }

  /** The address of a page that starts beside the player, on another node if there is one. */
  secondWindow(): string {
    const url = new URL(".", this.game?.client.otherNodes[0]?.replace("ws", "http") ?? location.href);
    const here = this.game?.client.avatar?.position;
    url.searchParams.set("name", newName());
    if (here) url.searchParams.set("at", `${here.x.toFixed(1)},${here.y.toFixed(1)}`);
    return url.href;
  }

  private lastKnownNodes(): readonly string[] {
    if (this.game?.client.avatar) this.lastNodes = [this.game.network.url, ...this.game.client.otherNodes];
    return this.lastNodes;
  }
}

async function askForNodes(): Promise<string[]> {
  const answer = await fetch("nodes", { signal: AbortSignal.timeout(NODES_TIMEOUT_MS) });
  return ((await answer.json()) as { play_urls: string[] }).play_urls;
}
