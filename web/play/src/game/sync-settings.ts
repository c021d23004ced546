import type { Smoother, Sync } from "@plesio/client";

/** The settings of the Sync panel. They are kept from one login to the next. */
export class SyncSettings {
  /** Both are added each way. */
  latencyMs = 0;
  jitterMs = 0;
  method: Sync = "adaptive";
  smoother: Smoother = "linear";
  /** Until this is set, the server's threshold applies. */
  threshold?: number;
  cheats = false;
  showsExtrapolation = false;
  showsRadius = false;
  showsZones = false;
}
