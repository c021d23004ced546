import { inject, onTestFinished, vi } from "vitest";
import { Client, webSocket, type Avatar, type Login, type Point, type Transport } from "../../src/index.js";

/** Waits until the expectations hold. */
export const eventually = (expectations: () => unknown) => vi.waitFor(expectations, { timeout: 60_000, interval: 20 });

/** A client on a real socket, whose game loop runs only while it walks. */
export class Player {
  readonly heard: string[] = [];
  readonly client: Client;
  me!: Avatar;
  /** Breaks the newest link. */
  cut!: () => void;

  private constructor(guest: string, login: Partial<Login>, urls: string[]) {
    const transport: Transport = (url, events) => {
      const link = (login.transport ?? webSocket)(url, events);
      this.cut = () => events.closed("cut");
      return link;
    };
    this.client = new Client(urls, { guest, spawnAt: login.spawnAt, transport });
    this.client.on("corrected", (reason) => this.heard.push(`corrected ${reason}`));
    this.client.on("resumed", (how) => this.heard.push(`resumed ${how}`));
    this.client.on("disconnected", ({ detail }) => this.heard.push(`disconnected: ${detail}`));
    onTestFinished(() => this.client.close());
  }

  static async join(guest: string, spawnAt: Point, transport?: Transport, urls = [inject("node").play_url]) {
    const player = new Player(guest, { spawnAt, transport }, urls);
    player.me = await player.client.entered();
    return player;
  }

  /** The unexpected events. A loaded machine may stall for long enough to cause a resume, but nothing else. */
  get unexpectedEvents(): string[] {
    return this.heard.filter((event) => event !== "resumed whole");
  }

  /** Plays frames at full speed, in a zigzag to the east, until the avatar has got this far. */
  async walk(metres: number): Promise<void> {
    const { client, me } = this;
    for (const goal = me.position.x + metres; me.position.x < goal && !client.disconnectCause;) {
      await new Promise((frame) => setTimeout(frame, 16));
      client.update();
      const step = me.maxSpeed * client.frameSeconds;
      const side = client.worldTimeMs % 600 < 300 ? 0.6 : -0.6;
      me.moveTo({ x: me.position.x + 0.8 * step, y: me.position.y + side * step });
    }
  }
}
