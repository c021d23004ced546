package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.recovery.ChangedRecords;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.ArrayList;
import java.util.List;

/** A part of a {@link ZoneActor}. */
public abstract class ZonePart extends ActorPart {
    protected final ZoneKey key;
    protected final ZoneEnvironment environment;
    protected final RuleRunner ruleRunner;
    protected final long incarnation;

    /** The changed records of the {@link ZoneCheckpoint}. A successor writes all of them first. */
    protected final transient ChangedRecords changes;

    protected ZonePart(ZoneServices services) {
        super(services.actor());
        this.environment = services.environment();
        this.key = environment.key();
        this.ruleRunner = services.ruleRunner();
        this.incarnation = services.incarnation();
        this.changes = services.changes();
    }

    /** The zone's world, with the terrain patches (doors) that are in and near the zone now. */
    protected final WorldInfo world() {
        return environment.world();
    }

    /** This zone and its up to eight neighbours, row by row. */
    protected final List<ZoneKey> zonesAround() {
        List<ZoneKey> zones = new ArrayList<>();
        ZoneRange.around(key, world()).forEach(zones::add);
        return zones;
    }

    /** Whether an entity is solid, and both owned and tracked here. It never leaves, and is lost only with its tracker. */
    final boolean isResident(EntityState entity) {
        return config.game().kinds().shapeOf(entity.gameplay()) != null
                && entity.zone().equals(key)
                && environment.trackerOf(entity.id()).equals(key);
    }

    final RuleEntity toRuleEntity(EntityState entity, Track track) {
        return new RuleEntity(entity.id(), key.world(), track, entity.gameplay(), false);
    }
}
