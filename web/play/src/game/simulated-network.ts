import { delayed, webSocket, type Transport } from "@plesio/client";
import type { SyncSettings } from "./sync-settings.js";

/** The transport to the server, with the latency and jitter of the Sync panel added. */
export class SimulatedNetwork {
  readonly transport: Transport;
  bytesDown = 0;
  /** The address that has answered last. */
  url = "";
  private breakLink?: () => void;

  constructor(settings: SyncSettings) {
    const watched: Transport = (url, events) => {
      const link = webSocket(url, {
        opened: () => {
          this.url = url;
          this.breakLink = () => {
            link.close();
            events.closed("cut on this page");
          };
          events.opened();
        },
        received: (frame) => {
          this.bytesDown += frame.length;
          events.received(frame);
        },
        closed: (cause) => {
          if (this.url === url) this.breakLink = undefined;
          events.closed(cause);
        },
      });
      return link;
    };
    // A hidden tab's timers are throttled, which would skew the server's measure of the clock.
    this.transport = delayed(watched, () =>
      document.hidden ? 0 : settings.latencyMs + Math.random() * settings.jitterMs,
    );
  }

  /** Breaks the connection, as a bad network would. */
  cut(): void {
    this.breakLink?.();
    this.breakLink = undefined;
  }
}
