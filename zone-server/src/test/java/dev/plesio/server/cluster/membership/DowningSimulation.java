package dev.plesio.server.cluster.membership;

import static java.util.stream.Collectors.toSet;

import dev.plesio.server.sql.fencing.FencingTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Nodes that run the real {@link Downing} in simulated time, around a model of what it depends on: links that hold
 * messages while they are cut, a failure detector whose delay differs for each pair, gossip, ports that refuse, and a
 * store that takes one request at a time and has the liveness locks.
 */
final class DowningSimulation {
    private static final int HEARTBEAT_MS = 200;
    private static final int CHECK_MS = 200;

    /** After the last heartbeat: the interval, the allowed pause, and five of the least standard deviation. */
    private static final int SOONEST_SUSPICION_MS = HEARTBEAT_MS + 1_000 + 5 * 20;

    private static final int CONNECT_MS = 50;

    private record Event(long atMs, long order, Runnable work) {}

    final Random random;
    final List<Node> nodes = new ArrayList<>();

    /** Nodes that were downed while they could still write. */
    final Set<Long> downedWhileListed = new HashSet<>();

    /** The longest that a request takes to reach the store, and its answer to come back. */
    int storeDelayMs = 5;

    long nowMs;

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atMs).thenComparingLong(Event::order));
    private final Map<Long, FencingTable.Entry> fencingTable = new TreeMap<>();
    private final Map<List<Node>, List<Runnable>> heldByLink = new HashMap<>();
    private long storeBackMs;
    private long order;

    DowningSimulation(long seed, int size) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        IntStream.range(0, size).forEach(uid -> nodes.add(new Node(uid)));
        nodes.forEach(Node::start);
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    void after(long delayMs, Runnable work) {
        events.add(new Event(nowMs + delayMs, order++, work));
    }

    void run(long ms) {
        long endMs = nowMs + ms;
        while (!events.isEmpty() && events.element().atMs <= endMs) {
            Event event = events.remove();
            nowMs = event.atMs;
            event.work.run();
        }
        nowMs = endMs;
    }

    /** One way only. */
    void block(Node from, Node to) {
        heldByLink.putIfAbsent(List.of(from, to), new ArrayList<>());
    }

    void cut(Node one, Node other) {
        block(one, other);
        block(other, one);
    }

    void isolate(List<Node> side) {
        for (Node other : nodes) {
            if (!side.contains(other)) {
                side.forEach(node -> cut(node, other));
            }
        }
    }

    /** Each connection comes back at its own time, as TCP's retries do. */
    void heal(int spreadMs) {
        for (Node from : nodes) {
            nodes.forEach(to -> after(between(0, spreadMs), () -> unblock(from, to)));
        }
    }

    void unblock(Node from, Node to) {
        List<Runnable> held = heldByLink.remove(List.of(from, to));
        if (held != null) {
            held.forEach(Runnable::run);
        }
    }

    /** Until then, requests wait or fail. */
    void stallStore(long ms) {
        storeBackMs = nowMs + ms;
    }

    /** As {@link #stallStore}, but every liveness lock is freed, and each node takes its own again some time after. */
    void restartStore(long ms) {
        stallStore(ms);
        nodes.forEach(node -> node.relockMs = storeBackMs + between(0, 5_000));
    }

    Set<Node> survivors() {
        return nodes.stream().filter(node -> node.running).collect(toSet());
    }

    Set<Node> listed() {
        return nodes.stream().filter(node -> fencingTable.containsKey(node.uid)).collect(toSet());
    }

    /** Whether the running nodes all reach each other, and have downed every other node. */
    boolean isSettled() {
        Set<Node> survivors = survivors();
        return survivors.stream()
                .allMatch(node -> nodes.stream()
                        .allMatch(other -> survivors.contains(other)
                                ? !node.downed.contains(other.uid) && !heldByLink.containsKey(List.of(node, other))
                                : node.downed.contains(other.uid)));
    }

    final class Node implements Downing.Effects {
        final long uid;
        boolean running = true;
        boolean reachesStore = true;

        /** Whether its port refuses new connections though it runs, as behind a firewall that rejects them. */
        boolean rejects;

        /** How long its fencing requests are delayed on their way to the store. */
        int fencingDelayMs;

        private final Downing downing;
        private final Set<Long> downed = new HashSet<>();
        private final Map<Node, Long> heardMs = new HashMap<>();
        private final Map<Node, Integer> allowedPauseMs = new HashMap<>();

        /**
         * Which nodes each node finds unreachable, as of its last gossip. A silent node's report is never withdrawn.
         */
        private final Map<Node, Set<Long>> observations = new HashMap<>();

        private long thawMs;
        private long relockMs;
        private boolean member = true;
        private boolean ended;

        Node(long uid) {
            this.uid = uid;
            this.downing = new Downing(uid, this);
            setDoubted(false);
        }

        void freeze(long ms) {
            thawMs = nowMs + ms;
        }

        /** Ends its process on a host that stays up. Without this, a node that is not running is only silent. */
        void kill() {
            running = false;
            ended = true;
        }

        /** Makes it a node that has not finished joining. */
        void demote() {
            member = false;
            setDoubted(false);
        }

        @Override
        public void ping(long node, long tick) {
            Node other = nodes.get((int) node);
            send(other, () -> other.send(this, () -> downing.onPong(node, tick)));
        }

        @Override
        public void fenceIfUnlocked(long node) {
            Node other = nodes.get((int) node);
            Runnable fence = () -> inStore(
                    () -> {
                        boolean listed = fencingTable.containsKey(uid);
                        if (listed) {
                            fencingTable.remove(node);
                        }
                        boolean answered = random.nextInt(50) != 0;
                        later(between(0, storeDelayMs), () -> downing.onLockChecked(node, listed && answered));
                    },
                    () -> later(0, () -> downing.onLockChecked(node, false)));
            Runnable refuse = () -> later(between(0, storeDelayMs), () -> downing.onLockChecked(node, false));
            inStore(() -> (other.holdsLock() ? refuse : fence).run(), refuse);
        }

        @Override
        public void probe(Set<Long> called) {
            request(() -> {
                if (fencingTable.containsKey(uid)) {
                    setDoubted(false);
                    called.stream()
                            .filter(fencingTable::containsKey)
                            .forEach(node -> nodes.get(node.intValue()).setDoubted(true));
                }
            });
        }

        @Override
        public void fence(List<FencingTable.Entry> expected, Set<Long> nodesToFence) {
            after(
                    fencingDelayMs,
                    () -> request(() -> {
                        if (fencingTable.containsKey(uid)
                                && List.copyOf(fencingTable.values()).equals(expected)) {
                            fencingTable.keySet().removeAll(nodesToFence);
                        }
                    }));
        }

        @Override
        public void down(long node) {
            downed.add(node);
            if (fencingTable.containsKey(node)) {
                downedWhileListed.add(node);
            }
        }

        @Override
        public void haltIsolated() {
            kill();
        }

        @Override
        public String toString() {
            return "node " + uid;
        }

        private void start() {
            for (Node other : nodes) {
                heardMs.put(other, 0L);
                allowedPauseMs.put(other, between(SOONEST_SUSPICION_MS, random.nextBoolean() ? 1_800 : 4_000));
            }
            later(between(0, 100), this::tick);
            later(between(0, HEARTBEAT_MS), this::heartbeat);
            later(between(0, CHECK_MS), this::check);
            later(between(0, CONNECT_MS), this::watchPorts);
        }

        /** A frozen node keeps its lock, and so does one whose host has vanished. */
        private boolean holdsLock() {
            return !ended && reachesStore && nowMs >= relockMs;
        }

        /** What {@link PortWatch} does. A refusal needs a link that works both ways. */
        private void watchPorts() {
            for (Node other : nodes) {
                boolean linked =
                        !heldByLink.containsKey(List.of(this, other)) && !heldByLink.containsKey(List.of(other, this));
                if (other != this && member && (other.rejects || (other.ended && linked))) {
                    downing.onPortRefused(other.uid);
                }
            }
            later(CONNECT_MS, this::watchPorts);
        }

        private void tick() {
            Set<Long> others = new HashSet<>();
            nodes.stream().filter(node -> node != this).forEach(node -> others.add(node.uid));
            others.removeAll(downed);
            observations.put(this, unreachable());
            if (member) {
                downing.tick(
                        others,
                        observations.values().stream()
                                .flatMap(Set::stream)
                                .filter(others::contains)
                                .collect(toSet()));
            }
            later(Downing.TICK_MS + between(0, 10), this::tick);
        }

        private Set<Long> unreachable() {
            return nodes.stream()
                    .filter(node -> node != this && nowMs - heardMs.get(node) > allowedPauseMs.get(node))
                    .map(node -> node.uid)
                    .collect(toSet());
        }

        private void heartbeat() {
            Set<Long> unreachable = unreachable();
            Set<Long> down = Set.copyOf(downed);
            for (Node other : nodes) {
                if (other != this) {
                    send(other, () -> {
                        other.observations.put(this, unreachable);
                        other.downed.addAll(down);
                        other.send(this, () -> heardMs.put(other, nowMs));
                    });
                }
            }
            later(HEARTBEAT_MS, this::heartbeat);
        }

        /** What {@link FencingAgent} does. */
        private void check() {
            inStore(
                    () -> {
                        if (!fencingTable.containsKey(uid)) {
                            kill();
                        } else if (running) {
                            setDoubted(false);
                        }
                        later(CHECK_MS, this::check);
                    },
                    () -> later(CHECK_MS, this::check));
        }

        private void setDoubted(boolean probePending) {
            fencingTable.put(uid, new FencingTable.Entry(uid, member, probePending));
        }

        /** A change may commit though its answer is lost. */
        private void request(Runnable change) {
            inStore(
                    () -> {
                        change.run();
                        List<FencingTable.Entry> entries = List.copyOf(fencingTable.values());
                        later(
                                between(0, storeDelayMs),
                                random.nextInt(50) == 0
                                        ? downing::onStoreFailure
                                        : () -> downing.onFencingTable(entries));
                    },
                    () -> later(0, downing::onStoreFailure));
        }

        private void inStore(Runnable work, Runnable whenFailed) {
            after(between(0, storeDelayMs), () -> {
                if (!reachesStore || (nowMs < storeBackMs && random.nextBoolean())) {
                    after(between(0, 500), whenFailed);
                } else if (nowMs < storeBackMs) {
                    after(storeBackMs - nowMs, () -> inStore(work, whenFailed));
                } else {
                    work.run();
                }
            });
        }

        private void send(Node to, Runnable receipt) {
            // A node quarantines those that it has downed.
            Runnable delivery = () -> to.later(between(0, 20), () -> {
                if (!to.downed.contains(uid) && !downed.contains(to.uid)) {
                    receipt.run();
                }
            });
            List<Runnable> held = heldByLink.get(List.of(this, to));
            if (held == null) {
                delivery.run();
            } else {
                held.add(delivery);
            }
        }

        private void later(long delayMs, Runnable work) {
            after(delayMs, () -> {
                if (nowMs < thawMs) {
                    later(thawMs - nowMs + between(0, 20), work);
                } else if (running) {
                    work.run();
                }
            });
        }
    }
}
