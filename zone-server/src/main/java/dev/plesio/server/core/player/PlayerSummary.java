package dev.plesio.server.core.player;

import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.List;

/** What the admin port shows of a player who is in the world. */
public record PlayerSummary(
        EntityState entity, boolean connected, ZoneRange zones, List<ActorAddress.OfGroup> groups) {}
