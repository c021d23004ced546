// Which of the answers on the screen are out of date, so that the page can say so once for all of them.
import { useLayoutEffect, useState } from "preact/hooks";

const staleSince = new Map<symbol, number>();
const changes = new EventTarget();

/** Reports one answer as out of date for as long as it is given the time at which it came. */
export function useReportStale(sinceMs: number | undefined): void {
  useLayoutEffect(() => {
    if (sinceMs === undefined) return undefined;
    const key = Symbol();
    staleSince.set(key, sinceMs);
    changes.dispatchEvent(new Event("change"));
    return () => {
      staleSince.delete(key);
      changes.dispatchEvent(new Event("change"));
    };
  }, [sinceMs]);
}

/** When the oldest answer came that is out of date, if any is. */
export function useStaleSince(): number | undefined {
  const [oldest, setOldest] = useState<number>();
  useLayoutEffect(() => {
    const update = () => setOldest(staleSince.size > 0 ? Math.min(...staleSince.values()) : undefined);
    update();
    changes.addEventListener("change", update);
    return () => changes.removeEventListener("change", update);
  }, []);
  return oldest;
}
