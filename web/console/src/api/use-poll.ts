import { useEffect, useRef, useState } from "preact/hooks";
import { causeOf, get } from "./request.js";

const RETRY_MS = 3000;
const MAX_PAUSE_MS = 5000;

/** Fires `changed` when an order may have outdated what is shown. */
const orders = new EventTarget();

export const refreshAll = (): void => void orders.dispatchEvent(new Event("changed"));

export interface Polled<T> {
  /** The newest answer, which stays when a later request fails. */
  data?: T;
  error?: string;
}

/**
 * Keeps asking a route, one request at a time, and never while the tab is hidden. A slow answer stretches the pause, so
 * that a struggling cluster is asked less.
 *
 * @param route none asks nothing
 * @param everyMs Infinity asks until there is one answer
 * @param subject an answer is shown for as long as this stays the same, even if the route changes
 */
export function usePoll<T>(route: string | undefined, everyMs: number, subject = route): Polled<T> {
  const [state, setState] = useState<Polled<T> & { subject?: string }>({});
  const pace = useRef(everyMs);
  pace.current = everyMs;

  useEffect(() => {
    if (route === undefined) {
      setState({});
      return undefined;
    }
    let round = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let finished = false;

    const stop = () => {
      round.abort();
      clearTimeout(timer);
    };
    const ask = async () => {
      stop();
      if (document.hidden || finished) return;
      const { signal } = (round = new AbortController());
      const beganMs = performance.now();
      const result: Polled<T> = await get<T>(route, signal).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: causeOf(error) }),
      );
      if (signal.aborted) return;
      setState((last) => ({ subject, data: last.subject === subject ? last.data : undefined, ...result }));
      const pauseMs = result.error === undefined ? pace.current : RETRY_MS;
      finished = pauseMs === Infinity;
      const restMs = Math.min(MAX_PAUSE_MS, 2 * (performance.now() - beganMs));
      if (!finished) timer = setTimeout(restart, Math.max(pauseMs, restMs));
    };
    const restart = () => void ask();

    restart();
    document.addEventListener("visibilitychange", restart);
    orders.addEventListener("changed", restart);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", restart);
      orders.removeEventListener("changed", restart);
    };
  }, [route, subject]);

  return route !== undefined && state.subject === subject ? state : {};
}
