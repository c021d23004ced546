import { Client, type Disconnect, type Login } from "@plesio/client";
import type { Dials } from "./dials.js";
import { Fighting } from "./fighting.js";
import { Figures } from "./figures.js";
import { Flourishes } from "./flourishes.js";
import { Gauges } from "./gauges.js";
import { Journal } from "./journal.js";
import { narrate } from "./narrator.js";
import { Requests } from "./requests.js";
import { Talk } from "./talk.js";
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
  readonly requests: Requests;
  readonly talk: Talk;
  readonly gauges: Gauges;
  /** Why the login is taking long, if it is. */
  delay?: Disconnect;

  constructor(
    url: string,
    login: Login,
    readonly dials: Dials,
  ) {
    this.wire = new Wire(dials);
    const client = (this.client = new Client(url, { ...login, transport: this.wire.transport }));
    this.walker = new Walker(client, dials);
    this.figures = new Figures(client, this.flourishes);
    this.fighting = new Fighting(client, this.walker, this.figures);
    this.requests = new Requests(client, this.journal);
    this.talk = new Talk(client, this.figures, this.journal);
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
    this.figures.frame(this.requests.info?.fighterHealth);
    this.talk.frame();
    this.gauges.frame();
  }
}
