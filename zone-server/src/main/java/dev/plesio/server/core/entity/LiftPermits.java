package dev.plesio.server.core.entity;

import org.jspecify.annotations.Nullable;

/** Until when a player may fly, and swim. A permit that is withdrawn lasts until its client can have heard of that. */
public record LiftPermits(long fliesUntilMs, long swimsUntilMs) {
    public static LiftPermits withFlying(@Nullable LiftPermits old, boolean allowed, long graceEndMs) {
        return old == null
                ? new LiftPermits(changed(0, allowed, graceEndMs), 0)
                : new LiftPermits(changed(old.fliesUntilMs, allowed, graceEndMs), old.swimsUntilMs);
    }

    public static LiftPermits withSwimming(@Nullable LiftPermits old, boolean allowed, long graceEndMs) {
        return old == null
                ? new LiftPermits(0, changed(0, allowed, graceEndMs))
                : new LiftPermits(old.fliesUntilMs, changed(old.swimsUntilMs, allowed, graceEndMs));
    }

    private static long changed(long untilMs, boolean allowed, long graceEndMs) {
        return allowed ? Long.MAX_VALUE : Math.min(untilMs, graceEndMs);
    }
}
