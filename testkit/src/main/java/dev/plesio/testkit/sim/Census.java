package dev.plesio.testkit.sim;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.game.GroupState;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Group;
import dev.plesio.server.world.WorldRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every entity as the server has it now, also in the midst of a hand-off. */
public final class Census {
    /** One entity. The kind is the full name of its state's message, or empty if it has none. */
    public record Entry(long id, boolean npc, WorldKey world, Vec3 position, String kind, ByteString state) {}

    private final Simulation sim;

    public Census(Simulation sim) {
        this.sim = sim;
    }

    public Optional<Entry> find(long id) {
        return sim.owned(id).or(() -> sim.cluster.transit.find(id)).map(this::entryOf);
    }

    /** By their ids, so that crossing a border does not change the order. */
    public List<Entry> all() {
        Map<Long, Avatar> avatars = new TreeMap<>();
        sim.cluster.transit.all().forEach(avatar -> avatars.put(avatar.id(), avatar));
        sim.cluster.ownership.all().forEach(avatar -> avatars.put(avatar.id(), avatar));
        return avatars.values().stream().map(this::entryOf).toList();
    }

    /** One group. One that has not begun is empty. */
    public record GroupEntry(ByteString state, List<Long> members, Holdings holdings) {}

    /** One that sleeps in the store is woken, which takes a few milliseconds. */
    public GroupEntry group(String kind, String name) {
        Mailbox.OfGroup key = new Mailbox.OfGroup(kind, name);
        if (sim.cluster.rules.game().lasting().has(kind)) {
            sim.cluster.groups.step(key, (group, nowMs) -> {});
            sim.runUntil(
                    () -> sim.cluster.groups.find(key).filter(Group::isLoading).isEmpty());
        }
        Optional<GroupState> state = sim.cluster.groups.find(key).map(Group::state);
        return new GroupEntry(
                state.map(group -> ByteString.copyFrom(group.sheet().whole())).orElse(ByteString.EMPTY),
                state.map(GroupState::members).orElse(List.of()),
                holdings(key.owner()));
    }

    /** As the store has them now. */
    public Holdings holdings(Owner owner) {
        return Holdings.of(((Result.Opened) sim.database().execute(new Request.Look(owner)))
                .purse()
                .toWire());
    }

    private Entry entryOf(Avatar avatar) {
        WorldRules rules = sim.cluster.rules;
        WorldKey world = avatar.zone().world();
        Sheet sheet = avatar.persona().sheet();
        return new Entry(
                avatar.id(),
                avatar.isNpc(),
                world,
                avatar.track(rules.info(world)).positionAt(sim.nowMs()),
                rules.game()
                        .catalogue()
                        .kind(sheet.kind())
                        .map(Wire.Kind::getName)
                        .orElse(""),
                ByteString.copyFrom(sheet.whole()));
    }
}
