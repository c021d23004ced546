import { Client, type Disconnect, type Login } from "@plesio/client";
import type { SyncSettings } from "./sync-settings.js";
import { Combat } from "./combat.js";
import { EntityViews } from "./entity-views.js";
import { Effects } from "./effects.js";
import { NetStats } from "./net-stats.js";
import { ChatLog } from "./chat-log.js";
import { presentEvents } from "./present-events.js";
import { Requests } from "./requests.js";
import { ChatController } from "./chat-controller.js";
import { MovementController } from "./movement-controller.js";
import { SimulatedNetwork } from "./simulated-network.js";

/** One login, and all that the page keeps about it. */
export class Game {
  readonly log = new ChatLog();
  readonly effects = new Effects();
  readonly network: SimulatedNetwork;
  readonly client: Client;
  readonly movement: MovementController;
  readonly views: EntityViews;
  readonly combat: Combat;
  readonly requests: Requests;
  readonly chat: ChatController;
  readonly stats: NetStats;
  /** Why the login is taking long, if it is. */
  delay?: Disconnect;

  constructor(
    url: string,
    login: Login,
    readonly settings: SyncSettings,
  ) {
    this.network = new SimulatedNetwork(settings);
    const client = (this.client = new Client(url, { ...login, transport: this.network.transport }));
    this.movement = new MovementController(client, settings);
    this.views = new EntityViews(client, this.effects);
    this.combat = new Combat(client, this.movement, this.views);
    this.requests = new Requests(client, this.log);
    this.chat = new ChatController(client, this.views, this.log);
    this.stats = new NetStats(client, this.network);
    client.on("loginDelayed", (cause) => (this.delay = cause));
    presentEvents(this);
  }

  get isInWorld(): boolean {
    return this.client.avatar !== undefined && !this.client.disconnectCause;
  }

  /** @param heading that of the keys or the stick, if they are held */
  frame(heading?: number): void {
    const { client, settings, combat, movement } = this;
    client.sync = settings.method;
    client.smoother = settings.smoother;
    client.threshold = settings.threshold;
    client.update();
    if (!this.isInWorld) return;
    const isDead = combat.self?.health === 0;
    if (heading !== undefined) combat.clearTarget();
    if (isDead) movement.stop();
    combat.frame();
    movement.frame(isDead ? undefined : heading);
    this.views.frame(this.requests.info?.fighterHealth);
    this.chat.frame();
    this.stats.frame();
  }
}
