/**
 * Starts to open a link to an address, and returns at once. A link carries whole frames, reliably and in order. It
 * never reports from inside a call to itself or to its transport.
 */
export type Transport = (url: string, events: LinkEvents) => Link;

export interface Link {
  /** Drops the frame if the link is closed. */
  send(frame: Uint8Array): void;
  /** Frames that were sent before still go out. */
  close(): void;
}

export interface LinkEvents {
  opened(): void;
  received(frame: Uint8Array): void;
  /** The last call, also when the link never opened. */
  closed(cause: string): void;
}

/** Holds each frame back, either way, for as long as `delayMs` then says. As on TCP, none overtakes another. */
export function delayed(transport: Transport, delayMs: () => number): Transport {
  return (url, events) => {
    const [up, down] = [lane(delayMs), lane(delayMs)];
    const link = transport(url, {
      opened: () => down(() => events.opened()),
      received: (frame) => down(() => events.received(frame)),
      closed: (cause) => down(() => events.closed(cause)),
    });
    return { send: (frame) => up(() => link.send(frame)), close: () => up(() => link.close()) };
  };
}

/** Runs steps in order, each after its delay. Without a delay it uses no timer, which a hidden tab would throttle. */
function lane(delayMs: () => number): (step: () => void) => void {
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
