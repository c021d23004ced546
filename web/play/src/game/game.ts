import { Client, type Disconnect, type Login } from "@plesio/client";
import type { Dials } from "./dials.js";
import { Fighting } from "./fighting.js";
import { Figures } from "./figures.js";
import { Flourishes } from "./flourishes.js";
import { Gauges } from "./gauges.js";
import { Journal } from "./journal.js";
import { narrate } from "./narrator.js";
import { Walker } from "./walker.js";
import { Wire } from "./wire.js";

/** One login, and all that the page keeps about it. */
export class Game {
  readonly journal = new Journal();
  readonly flourishes = new Flourishes();
  readonly wire: Wire;
  readonly client: Client;
  readonly walker: Walker;
  readonly figures: Figures;
  readonly fighting: Fighting;
  readonly gauges: Gauges;
  /** Why the login is taking long, if it is. */
  delay?: Disconnect;

  constructor(
    readonly urls: readonly string[],
    login: Login,
    readonly dials: Dials,
  ) {
    this.wire = new Wire(dials);
    const client = (this.client = new Client(urls, { ...login, transport: this.wire.transport }));
    this.walker = new Walker(client, dials);
    this.figures = new Figures(client, this.flourishes);
    this.fighting = new Fighting(client, this.walker, this.figures);
    this.gauges = new Gauges(client, this.wire);
    client.on("loginDelayed", (cause) => (this.delay = cause));
    narrate(this);
  }

  get isOn(): boolean {
    return this.client.avatar !== undefined && !this.client.disconnectCause;
  }

  /** @param heading that of the keys or the stick, if they are held */
  frame(heading?: number): void {
    const { client, dials, fighting, walker } = this;
    client.sync = dials.method;
    client.smoother = dials.smoother;
    client.threshold = dials.threshold;
    client.update();
    if (!this.isOn) return;
    const isDead = fighting.self?.health === 0;
    if (heading !== undefined) fighting.giveUp();
    if (isDead) walker.stop();
    fighting.frame();
    walker.frame(isDead ? undefined : heading);
    this.figures.frame();
    this.gauges.frame();
  }
}
