package dev.plesio.server.core.player;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.List;

/** A player who is in the world, as an operator is shown it. */
public record PlayerSummary(
        EntityState entity, boolean connected, ZoneRange zones, List<ActorAddress.OfGroup> groups) {}
