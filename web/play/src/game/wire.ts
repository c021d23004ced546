import { delayed, webSocket, type Transport } from "@plesio/client";
import type { Dials } from "./dials.js";

/** The way to the server, which is as bad as the dials say. */
export class Wire {
  readonly transport: Transport;
  bytesDown = 0;
  /** The address that has answered last. */
  url = "";
  private breakLink?: () => void;

  constructor(dials: Dials) {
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
    this.transport = delayed(watched, () => (document.hidden ? 0 : dials.latencyMs + Math.random() * dials.jitterMs));
  }

  /** Breaks the connection, as a bad network would. */
  cut(): void {
    this.breakLink?.();
    this.breakLink = undefined;
  }
}
