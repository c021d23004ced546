import type { Smoother, Sync } from "@plesio/client";

/** What the sync panel sets. It outlasts a login. */
export class Dials {
  /** Both are added each way. */
  latencyMs = 0;
  jitterMs = 0;
  method: Sync = "adaptive";
  smoother: Smoother = "linear";
  /** Until it is set, the server's holds. */
  threshold?: number;
  cheats = false;
  showsGhosts = false;
  showsRadius = false;
  showsZones = false;
}
