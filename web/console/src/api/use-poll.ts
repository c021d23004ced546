import { useEffect, useRef, useState } from "preact/hooks";
import { causeOf, get, RequestError } from "./request.js";
import { useReportStale } from "./staleness.js";

const RETRY_MS = 3000;
const MAX_PAUSE_MS = 3000;

/** How long after the next answer was due the last one counts as out of date. */
const OVERDUE_MS = 2000;

/** Fires `changed` when an operator action may have changed what is shown. */
const changes = new EventTarget();

export const refreshAll = (): void => void changes.dispatchEvent(new Event("changed"));

export interface Polled<T> {
  /** The newest answer, which stays when a later request fails, unless that says that there is no such thing. */
  data?: T;
  error?: string;
  /** Whether the next answer is overdue, or has failed. */
  stale?: boolean;
}

interface State<T> extends Polled<T> {
  subject?: string;
  /** When the data came, or else when it was first asked for. */
  sinceMs?: number;
}

/**
 * Polls a route, one request at a time, and never while the tab is hidden. A slow response lengthens the pause, so that
 * an overloaded cluster is polled less.
 *
 * @param route if undefined, nothing is polled
 * @param everyMs Infinity polls until the first response
 * @param subject a response is shown for as long as this stays the same, even if the route changes
 */
export function usePoll<T>(route: string | undefined, everyMs: number, subject = route): Polled<T> {
  const [state, setState] = useState<State<T>>({});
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
    let overdue: ReturnType<typeof setTimeout> | undefined;

    const update = (change: (last: State<T>) => State<T>) =>
      setState((last) => ({ ...change(last.subject === subject ? last : {}), subject }));
    const expectAnswerIn = (ms: number) => {
      const sinceMs = Date.now();
      overdue = setTimeout(() => update((last) => ({ sinceMs, ...last, stale: true })), ms + OVERDUE_MS);
    };
    const stop = () => {
      round.abort();
      clearTimeout(timer);
    };
    const ask = async () => {
      stop();
      if (document.hidden || finished) return;
      const { signal } = (round = new AbortController());
      const beganMs = performance.now();
      const result = await get<T>(route, signal).then(
        (data) => ({ data }),
        (failure: unknown) => ({ failure }),
      );
      if (signal.aborted) return;
      clearTimeout(overdue);
      if ("data" in result) {
        update(() => ({ data: result.data, sinceMs: Date.now() }));
        if (pace.current !== Infinity) expectAnswerIn(pace.current);
      } else {
        const error = causeOf(result.failure);
        const isGone = result.failure instanceof RequestError && result.failure.status === 404;
        update((last) => (isGone || last.data === undefined ? { error } : { ...last, error, stale: true }));
      }
      const pauseMs = "data" in result ? pace.current : RETRY_MS;
      finished = pauseMs === Infinity;
      const restMs = Math.min(MAX_PAUSE_MS, 2 * (performance.now() - beganMs));
      if (!finished) timer = setTimeout(restart, Math.max(pauseMs, restMs));
    };
    const restart = () => void ask();

    expectAnswerIn(OVERDUE_MS);
    restart();
    document.addEventListener("visibilitychange", restart);
    changes.addEventListener("changed", restart);
    return () => {
      stop();
      clearTimeout(overdue);
      document.removeEventListener("visibilitychange", restart);
      changes.removeEventListener("changed", restart);
    };
  }, [route, subject]);

  const shown = route !== undefined && state.subject === subject ? state : {};
  useReportStale(shown.stale ? shown.sinceMs : undefined);
  return shown;
}
