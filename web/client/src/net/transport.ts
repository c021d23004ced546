/**
 * Starts to open a link to an address, and returns at once. A link carries whole packets, reliably and in order. It
 * never calls `events` from inside a call to the link or to its transport.
 */
export type Transport = (url: string, events: LinkEvents) => Link;

export interface Link {
  /** Drops the packet if the link is closed. */
  send(frame: Uint8Array): void;
  /** Packets that were sent before still go out. */
  close(): void;
}

export interface LinkEvents {
  opened(): void;
  received(frame: Uint8Array): void;
  /** The last call, also when the link never opened. */
  closed(cause: string): void;
}

/** Simulates latency: delays each packet, in both directions, by `delayMs()`. As with TCP, the order is kept. */
export function delayed(transport: Transport, delayMs: () => number): Transport {
  return (url, events) => {
    const [up, down] = [delayQueue(delayMs), delayQueue(delayMs)];
    const link = transport(url, {
      opened: () => down(() => events.opened()),
      received: (frame) => down(() => events.received(frame)),
      closed: (cause) => down(() => events.closed(cause)),
    });
    return { send: (frame) => up(() => link.send(frame)), close: () => up(() => link.close()) };
  };
}

/** Runs steps in order, each after its delay. Without a delay it uses no timer, which a hidden tab would throttle. */
function delayQueue(delayMs: () => number): (step: () => void) => void {
  const waiting: { step: () => void; dueMs: number }[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const run = () => {
    clearTimeout(timer);
    while (waiting[0] && !(waiting[0].dueMs > performance.now())) waiting.shift()?.step();
    if (waiting[0]) timer = setTimeout(run, waiting[0].dueMs - performance.now());
  };
  return (step) => {
    waiting.push({ step, dueMs: performance.now() + delayMs() });
    run();
  };
}
