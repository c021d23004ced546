package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.membership.Members;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;

/**
 * The {@link ShardAllocation} of each type of actor, and what they share. Every node has one, but only that of the oldest
 * is asked, since the shard coordinators run there. Thread-safe.
 */
public final class ShardPlacement {
    private final Members members;
    private final LongSupplier clock;
    private final ShardLoads loads = new ShardLoads();
    private final MoveLog log = new MoveLog();
    private final Map<ActorType, ShardAllocation> allocations = new EnumMap<>(ActorType.class);

    public ShardPlacement(Members members, LongSupplier clock) {
        this.members = members;
        this.clock = clock;
        RebalanceThrottle throttle = new RebalanceThrottle();
        for (ActorType type : ActorType.values()) {
            allocations.put(type, new ShardAllocation(type, throttle, members, loads, this::record, clock));
        }
    }

    public ShardAllocation allocationOf(ActorType type) {
        return Objects.requireNonNull(allocations.get(type));
    }

    public ShardLoads loads() {
        return loads;
    }

    public MoveLog moves() {
        return log;
    }

    /** The nodes that have been given their share of every type's shards. Empty on any node but the oldest. */
    public List<Long> nodesWithTheirShare() {
        return members.all()
                .filter(member -> allocations.values().stream()
                        .allMatch(allocation -> allocation.settledRegions().stream()
                                .anyMatch(region -> addressOf(region).equals(member.address()))))
                .map(Members::uid)
                .toList();
    }

    private void record(ShardMove<ActorRef> move) {
        loads.of(move.shard()).ifPresent(load -> {
            log.add(new MoveLog.Entry(
                    clock.getAsLong(),
                    load.busiestZone(),
                    load.cores(),
                    hostAndPort(move.from()),
                    hostAndPort(move.to()),
                    move.reason()));
        });
    }

    private String hostAndPort(ActorRef region) {
        Address address = addressOf(region);
        return address.getHost().orElseThrow() + ":" + address.getPort().orElseThrow();
    }

    private Address addressOf(ActorRef region) {
        return region.path().address().hasLocalScope()
                ? members.self().address()
                : region.path().address();
    }
}
