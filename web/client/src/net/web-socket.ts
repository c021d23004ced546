import type { Transport } from "./transport.js";

/** More than the size of all commands that a client may have unacknowledged. */
const MAX_UNSENT_BYTES = 8 << 20;

/** Node has no WebSocket of its own before version 22. */
async function socketClass(): Promise<typeof WebSocket> {
  if (typeof WebSocket !== "undefined") return WebSocket;
  return (await import("ws")).default as unknown as typeof WebSocket;
}

/** A browser tells a page nothing of why a socket has failed. */
const detailOf = (problem: unknown): string =>
  problem instanceof Object && "message" in problem && problem.message ? `: ${problem.message as string}` : "";

/** The default transport, for browsers and Node. */
export const webSocket: Transport = (url, events) => {
  let socket: WebSocket | undefined;
  let opened = false;
  let ended = false;

  const close = () => {
    ended = true;
    socket?.close();
  };
  const fail = (cause: string) => {
    if (ended) return;
    close();
    events.closed(cause);
  };
  const failWith = (problem: unknown) => {
    const hint = new URL(url).pathname === "/play" ? "" : ". Is its path meant to be /play?";
    const detail = detailOf(problem);
    fail(opened ? `the connection to ${url} failed${detail}` : `cannot connect to ${url}${detail}${hint}`);
  };

  socketClass()
    .then((Socket) => {
      if (ended) return;
      socket = new Socket(url);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        opened = true;
        events.opened();
      };
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
        if (typeof data === "string") fail(`${url} sent text, so it is no Plesio node`);
        else if (!ended) events.received(new Uint8Array(data));
      };
      socket.onerror = failWith;
      socket.onclose = () => fail(`the connection to ${url} was closed`);
    })
    .catch(failWith);

  return {
    send(frame) {
      if (!socket || !opened || ended || socket.readyState !== socket.OPEN) return;
      if (socket.bufferedAmount <= MAX_UNSENT_BYTES) socket.send(frame as Uint8Array<ArrayBuffer>);
      else queueMicrotask(() => fail(`${url} left over ${MAX_UNSENT_BYTES} bytes unread`));
    },
    close,
  };
};
