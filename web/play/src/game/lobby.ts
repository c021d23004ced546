import type { Point } from "@plesio/client";
import { pick } from "../art/chance.js";
import { Dials } from "./dials.js";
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

/** Who plays, and at which nodes. It starts each login. */
export class Lobby {
  readonly dials = new Dials();
  game?: Game;
  name: string;
  token = "";
  private isAsking = false;
  private nodes: string[] = [];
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
    // If the page's own node is gone, those that it last named may still be there.
    this.nodes = await askForNodes().catch(() => this.nodes);
    this.isAsking = false;
    const own = `${location.protocol.replace("http", "ws")}//${location.host}/play`;
    const [token, guest] = [this.token.trim(), this.name.trim()];
    const login = { ...(token ? { token } : { guest }), spawnAt: this.spawnAt };
    this.game = new Game([...new Set([own, ...this.nodes])], login, this.dials);
    // A reload then comes back as the same character.
    if (!token) history.replaceState(null, "", `?${new URLSearchParams({ name: guest }).toString()}`);
  }

  /** The address of a page that starts beside the player, on another node if there is one. */
  secondWindow(): string {
    const url = new URL("/", this.nodes[1]?.replace("ws", "http") ?? location.href);
    const here = this.game?.client.avatar?.position;
    url.searchParams.set("name", newName());
    if (here) url.searchParams.set("at", `${here.x.toFixed(1)},${here.y.toFixed(1)}`);
    return url.href;
  }
}

async function askForNodes(): Promise<string[]> {
  const answer = await fetch("/nodes", { signal: AbortSignal.timeout(NODES_TIMEOUT_MS) });
  const { play_urls: urls } = (await answer.json()) as { play_urls: string[] };
  return urls.filter((url) => /^wss?:\/\//.test(url));
}
