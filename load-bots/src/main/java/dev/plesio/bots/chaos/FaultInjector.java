package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.cluster.LocalNode;
import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.impact.NodeSet;
import dev.plesio.bots.impact.Placement;
import dev.plesio.bots.run.FaultInjection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Injects one fault, and checks how the nodes react. The bots check what players see. */
final class FaultInjector {
    /** A cluster may keep a node that is silent for less than this. */
    private static final Duration TOO_LONG = Duration.ofSeconds(5);

    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Duration LEAVE_LIMIT = Duration.ofSeconds(60);
    /** Longer than any pause between two shard migrations. */
    private static final Duration QUIET = Duration.ofSeconds(6);

    /** If less of a fault remains than this, waiting for the bots to recover would prolong it. */
    private static final Duration RECOVERY_ROOM = Duration.ofSeconds(4);

    private static final long POLL_MS = 250;

    private final FaultPlan plan;
    private final LocalCluster cluster;
    private final String adminToken;
    private final List<LocalNode> nodes;
    private final LocalNode victim;
    private final List<String> failures = new ArrayList<>();

    /** The nodes that are not running, and have been seen not to be. */
    private final Set<LocalNode> ended = new HashSet<>();

    /** What {@link #takeScope} has not yet returned, and the removed nodes that it has. */
    private FaultScope unreported = FaultScope.NONE;

    private NodeSet reportedDown = NodeSet.NONE;

    private Consumer<String> events = step -> {};
    private FaultInjection.Recovery recovery = () -> {};

    FaultInjector(FaultPlan plan, LocalCluster cluster, String adminToken) {
        this.plan = plan;
        this.cluster = cluster;
        this.adminToken = adminToken;
        this.nodes = cluster.nodes();
        this.victim = nodes.get(plan.victim() - 1);
    }

    Placement placement() {
        Placement all = Placement.UNKNOWN;
        for (LocalNode node : nodes) {
            Optional<Placement> own = node.placement(adminToken);
            if (own.isEmpty()) {
                failures.add(node + " did not say what runs on it before the fault");
            }
            all = own.map(all::plus).orElse(all);
        }
        return all;
    }

    /**
     * A node that the others remove because of a cut link counts as down too. That may happen after the link is back.
     */
    FaultScope takeScope() {
        noteExits();
        NodeSet removed = plan.fault().cutsLinks()
                ? NodeSet.of(ended.stream().mapToInt(LocalNode::number).toArray())
                : NodeSet.NONE;
        FaultScope scope = new FaultScope(
                unreported.down().plus(removed.minus(reportedDown)), unreported.side(), unreported.otherSide());
        unreported = FaultScope.NONE;
        reportedDown = removed;
        return scope;
    }

    void inject(
            @Nullable PartitionProxy partitionProxy,
            @Nullable Database database,
            Consumer<String> steps,
            FaultInjection.Recovery botRecovery)
            throws InterruptedException {
        events = steps;
        recovery = botRecovery;
        unreported = plan.scope();
        try {
            switch (plan.fault()) {
                case KILL -> kill();
                case STOP -> stop(List.of(victim));
                case PAUSE -> pause();
                case PARTITION -> partition(Objects.requireNonNull(partitionProxy));
                case BLIP -> blip(Objects.requireNonNull(partitionProxy));
                case LINK -> cutLink(Objects.requireNonNull(partitionProxy));
                case ROLLING -> rollingRestart();
                case RESTART -> restart();
                case STORE -> makeUnavailable(Objects.requireNonNull(database));
            }
            awaitAgreement();
            events.accept("the cluster has " + running().size() + (running().size() == 1 ? " node" : " nodes"));
        } catch (ClusterException e) {
            failures.add(String.valueOf(e.getMessage()));
        }
    }

    /** Describes what the nodes have done wrong. A node may react to a fault long after it, so call this last. */
    List<String> failures() {
        List<String> all = new ArrayList<>(failures);
        List<LocalNode> lost = nodes.stream().filter(node -> !node.isRunning()).toList();
        if (!plan.mayCost(lost.stream().map(LocalNode::number).collect(Collectors.toSet()))) {
            all.add(lost.stream().map(LocalNode::toString).collect(Collectors.joining(" and ")) + " did not survive");
        } else if (all.isEmpty() && !agree()) {
            all.add("the nodes no longer agreed on their members at the end");
        }
        return all;
    }

    private void kill() throws InterruptedException {
        victim.kill();
        events.accept(victim + " is killed");
        ended.add(victim);
        await(() -> !victim.isRunning(), LIMIT);
    }

    private void stop(List<LocalNode> leavers) throws ClusterException, InterruptedException {
        leavers.forEach(LocalNode::askToLeave);
        events.accept((leavers.size() == 1 ? leavers.get(0) : "every node") + " is asked to stop");
        await(() -> leavers.stream().noneMatch(LocalNode::isRunning), LEAVE_LIMIT);
        for (LocalNode node : leavers) {
            if (node.isRunning()) {
                throw new ClusterException(node + " did not stop within " + LEAVE_LIMIT.toSeconds() + " s");
            }
            if (node.exit().join() != 0) {
                failures.add(node + " stopped with exit status " + node.exit().join());
            }
        }
    }

    @SuppressWarnings("try") // The freeze lasts as long as the block.
    private void pause() throws ClusterException, InterruptedException {
        try (ProcessFreeze freeze = new ProcessFreeze(victim.pid())) {
            events.accept(victim + " is frozen");
            waitOutFault();
        }
        events.accept(victim + " is thawed");
        awaitExit();
    }

    private void partition(PartitionProxy partitionProxy) throws InterruptedException {
        partitionProxy.isolate(plan.victim() - 1);
        healLater(partitionProxy, victim + " is cut off");
        awaitExit();
    }

    private void blip(PartitionProxy partitionProxy) throws InterruptedException {
        partitionProxy.isolate(plan.victim() - 1);
        healLater(partitionProxy, victim + " is cut off for " + plan.length().toMillis() + " ms");
    }

    private void cutLink(PartitionProxy partitionProxy) throws InterruptedException {
        partitionProxy.cut(plan.victim() - 1, plan.peer() - 1);
        healLater(partitionProxy, victim + " is cut off from " + nodes.get(plan.peer() - 1));
    }

    private void healLater(PartitionProxy partitionProxy, String cut) throws InterruptedException {
        try {
            events.accept(cut);
            waitOutFault();
        } finally {
            partitionProxy.heal();
        }
        events.accept("the links are mended");
    }

    /**
     * Waits for the fault's duration. Once the cluster has removed a node, the fault excuses no further wrong views.
     */
    private void waitOutFault() throws InterruptedException {
        long endNs = System.nanoTime() + plan.length().toNanos();
        if (plan.length().compareTo(RECOVERY_ROOM) > 0
                && await(this::hasRemovedANode, plan.length().minus(RECOVERY_ROOM))) {
            // Give the removed node's bots time to send a probe that goes unanswered.
            Thread.sleep(POLL_MS);
            recovery.await();
        }
        await(() -> false, Duration.ofNanos(endNs - System.nanoTime()));
    }

    /** A frozen node neither exits nor answers. */
    private boolean hasRemovedANode() {
        if (plan.fault() != Fault.PAUSE) {
            return running().size() < nodes.size();
        }
        Set<String> members = nodes.get(plan.peer() - 1).members(adminToken);
        return !members.isEmpty() && !members.contains(victim.clusterAddress());
    }

    private void rollingRestart() throws ClusterException, InterruptedException {
        List<LocalNode> order = new ArrayList<>(nodes);
        Collections.rotate(order, 1 - plan.victim());
        for (LocalNode node : order) {
            stop(List.of(node));
            node.start(nodes.stream().filter(other -> !other.equals(node)).toList(), plan.newSettings());
            try {
                node.awaitReady();
            } catch (ClusterException e) {
                throw new ClusterException(node + " did not come back: it ended before it was ready", e);
            }
            ended.remove(node);
            events.accept(node + " is ready again");
            awaitAgreement();
            awaitShare(node);
        }
    }

    /**
     * Waits until shards stop migrating to a node, as an operator should. A JVM that has just started is too slow to
     * take all of the next node's shards at once.
     */
    private void awaitShare(LocalNode node) throws InterruptedException {
        long endNs = System.nanoTime() + LEAVE_LIMIT.toNanos();
        int most = -1;
        for (boolean grows = true; grows && System.nanoTime() < endNs; ) {
            int before = Math.max(most, node.arrivals(adminToken));
            most = before;
            grows = await(() -> node.arrivals(adminToken) > before, QUIET);
        }
        events.accept(node + " has taken its share");
    }

    private void restart() throws ClusterException, InterruptedException {
        stop(nodes);
        cluster.launch(plan.newSettings());
        ended.clear();
        events.accept("every node is ready again");
    }

    private void makeUnavailable(Database database) throws ClusterException, InterruptedException {
        database.makeUnavailable(plan.length(), () -> events.accept("the store is away"));
        events.accept("the store is back");
    }

    private void awaitExit() throws InterruptedException {
        if (plan.length().compareTo(TOO_LONG) >= 0 && !await(() -> !ended.isEmpty(), LIMIT)) {
            failures.add(victim + " had not exited by itself " + LIMIT.toSeconds() + " s after the " + plan.fault());
        }
    }

    /** Waits until the running nodes are ready, and each lists exactly those as its cluster's members. */
    private void awaitAgreement() throws ClusterException, InterruptedException {
        if (!await(this::agree, LIMIT)) {
            throw new ClusterException("the nodes did not agree on their members within " + LIMIT.toSeconds() + " s: "
                    + running().stream()
                            .map(node ->
                                    node + " has " + node.members(adminToken).size())
                            .collect(Collectors.joining(", ")));
        }
        if (running().isEmpty()) {
            throw new ClusterException("no node survived");
        }
    }

    private boolean agree() {
        List<LocalNode> running = running();
        Set<String> addresses = running.stream().map(LocalNode::clusterAddress).collect(Collectors.toSet());
        return running.stream().allMatch(node -> node.members(adminToken).equals(addresses));
    }

    private List<LocalNode> running() {
        return nodes.stream().filter(LocalNode::isRunning).toList();
    }

    private void noteExits() {
        for (LocalNode node : nodes) {
            if (!node.isRunning() && ended.add(node)) {
                events.accept(node + " has exited with status " + node.exit().join());
            }
        }
    }

    /** Returns whether the condition came true in time. Meanwhile, it notes each node that exits. */
    private boolean await(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long startNs = System.nanoTime();
        while (true) {
            boolean met = condition.getAsBoolean();
            noteExits();
            long leftMs = limit.minusNanos(System.nanoTime() - startNs).toMillis();
            if (met || leftMs <= 0) {
                return met;
            }
            Thread.sleep(Math.min(POLL_MS, leftMs));
        }
    }
}
