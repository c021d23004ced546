package dev.plesio.testkit.sim;

import com.google.protobuf.ByteString;
import dev.plesio.game.Ride;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.runtime.GroupState;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.social.GroupActor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the server's current entities, groups and inventories. It also finds an entity during a hand-off. */
public final class EntityLookup {
    /** One entity. The kind is the full name of its state's message, or empty if it has none. */
    public record Entry(
            long id,
            boolean npc,
            WorldKey world,
            Vec3 position,
            String kind,
            ByteString state,
            Optional<Ride> riding,
            List<Ride> riders) {}

    private final Simulation sim;

    public EntityLookup(Simulation sim) {
        this.sim = sim;
    }

    public Optional<Entry> find(long id) {
        return sim.owned(id).or(() -> sim.cluster.inTransit.find(id)).map(this::entryOf);
    }

    /** All entities, sorted by id so that a hand-off does not change the order. */
    public List<Entry> all() {
        Map<Long, EntityState> entities = new TreeMap<>();
        sim.cluster.inTransit.all().forEach(entity -> entities.put(entity.id(), entity));
        sim.cluster.ownershipCheck.all().forEach(entity -> entities.put(entity.id(), entity));
        return entities.values().stream().map(this::entryOf).toList();
    }

    /** One group. It is empty if the group does not exist yet. */
    public record GroupEntry(ByteString state, List<Long> members, Holdings holdings) {}

    /** Reads a group. A persistent group is loaded first if it is asleep, which takes a few milliseconds. */
    public GroupEntry group(String kind, String name) {
        ActorAddress.OfGroup key = new ActorAddress.OfGroup(kind, name);
        if (sim.cluster.config.game().persistence().has(kind)) {
            sim.cluster.groups.step(key, (group, nowMs) -> {});
            sim.runUntil(() ->
                    sim.cluster.groups.find(key).filter(GroupActor::isLoading).isEmpty());
        }
        Optional<GroupState> state = sim.cluster.groups.find(key).map(GroupActor::group);
        return new GroupEntry(
                state.map(group -> ByteString.copyFrom(group.encodedState().whole()))
                        .orElse(ByteString.EMPTY),
                state.map(GroupState::members).orElse(List.of()),
                holdings(key.owner()));
    }

    /** Reads an inventory from the database. */
    public Holdings holdings(Owner owner) {
        return Holdings.of(((Result.Opened) sim.database().execute(new Request.ReadInventory(owner)))
                .inventory()
                .toWire());
    }

    private Entry entryOf(EntityState entity) {
        WorldConfig config = sim.cluster.config;
        WorldKey world = entity.zone().world();
        EncodedState encodedState = entity.gameplay().encodedState();
        return new Entry(
                entity.id(),
                entity.isNpc(),
                world,
                entity.riding().placement().positionAt(entity.track(config.info(world)), sim.nowMs()),
                config.game()
                        .registry()
                        .kind(encodedState.kind())
                        .map(Wire.Kind::getName)
                        .orElse(""),
                ByteString.copyFrom(encodedState.whole()),
                entity.riding().ride(),
                entity.riding().riderRides());
    }
}
