package dev.plesio.bots.impact;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the wrong views and corrections of a chaos run into those that the fault excuses and those that fail the run.
 * Which nodes a fault takes down is known only afterwards, so each case is stored with the nodes that it depended on
 * until {@link #judge} is called. Thread-safe.
 */
public final class FaultImpact {
    /** What the bots report. */
    public enum Kind {
        /** A check of two bots that should see each other, whatever its result. */
        CHECK,
        MISSING,
        STALE,
        CORRECTION,
        /** A login that no node answered. */
        UNANSWERED_LOGIN
    }

    /** A description of one case that the fault does not excuse. */
    public record Example(long timeNs, String what) {}

    private static final int MAX_EXAMPLES = 10;

    /** @param logoutSockets where the logout of a stale character was sent; otherwise none */
    private record Group(Kind kind, NodeSet nodes, NodeSet logoutSockets) {}

    private static final class Cases {
        long count;
        final List<Example> examples = new ArrayList<>(0);
    }

    private record Logout(int bot, String account, long timeNs, NodeSet sockets) {}

    private final List<NodeDependencies> bots;
    private final Map<Long, Logout> logouts = new ConcurrentHashMap<>();
    private final Map<Group, Cases> unjudged = new HashMap<>();
    private final Map<Kind, Long> excused = new EnumMap<>(Kind.class);
    private final Map<Kind, Long> counted = new EnumMap<>(Kind.class);
    private final List<Example> examples = new ArrayList<>();
    private NodeSet everDown = NodeSet.NONE;
    private long checksDuringFault;
    private volatile @Nullable Placement placement;
    private volatile int recoveries;

    public FaultImpact(int count) {
        bots = Stream.generate(NodeDependencies::new).limit(count).toList();
    }

    public NodeDependencies of(int bot) {
        return bots.get(bot);
    }

    /** Adds to the known placement of actors. Dependencies are recorded from the first call on. */
    public synchronized void locate(Placement seen) {
        Placement known = placement;
        placement = known == null ? seen : known.plus(seen);
    }

    /** Call it on each of a bot's frames, for each zone that may have its avatar. */
    public void played(int bot, long id, ZoneKey zone) {
        Placement known = placement;
        if (known != null) {
            of(bot).played(known, id, zone);
        }
    }

    public void loggedOut(int bot, String account, long id, long nowNs) {
        logouts.put(id, new Logout(bot, account, nowNs, of(bot).lastSockets()));
    }

    /** Others may see the account's character again before its bot knows that it is in. */
    public void loggingIn(String account) {
        logouts.values().removeIf(logout -> logout.account.equals(account));
    }

    /** Whether this is a character that had logged out by then, and has not come back. */
    public boolean hadLoggedOut(long id, long timeNs) {
        Logout logout = logouts.get(id);
        return logout != null && logout.timeNs <= timeNs;
    }

    /** When this increases, report again whatever is still wrong: it may have been excused, but no longer is. */
    public int recoveries() {
        return recoveries;
    }

    public synchronized void checked(int viewer, int other) {
        casesOf(Kind.CHECK, nodesOf(viewer, other), NodeSet.NONE).count++;
    }

    public void missing(int viewer, int other, long nowNs) {
        add(
                Kind.MISSING,
                nodesOf(viewer, other),
                NodeSet.NONE,
                nowNs,
                () -> name(viewer) + " does not see " + name(other));
    }

    public void stale(int viewer, int other, long nowNs) {
        add(
                Kind.STALE,
                nodesOf(viewer, other),
                NodeSet.NONE,
                nowNs,
                () -> name(viewer) + " still sees the distant " + name(other));
    }

    public void staleAfterLogout(int viewer, long id, long nowNs) {
        Logout logout = logouts.get(id);
        if (logout != null) {
            add(
                    Kind.STALE,
                    nodesOf(viewer, logout.bot),
                    logout.sockets,
                    nowNs,
                    () -> name(viewer) + " still sees " + name(logout.bot) + ", " + (nowNs - logout.timeNs) / 1_000_000
                            + " ms after its logout");
        }
    }

    public void corrected(int bot, String reason, long nowNs) {
        add(Kind.CORRECTION, of(bot).nodes(), NodeSet.NONE, nowNs, () -> name(bot) + " is corrected: " + reason);
    }

    /** A client tries every node, so any of them may be the cause. */
    public void loginUnanswered(int bot, String cause, long nowNs) {
        add(Kind.UNANSWERED_LOGIN, NodeSet.ANY, NodeSet.NONE, nowNs, () -> "bot " + bot + " cannot log in: " + cause);
    }

    /**
     * Sorts the cases reported since the last call, given the nodes and links that were lost in that time. A logout
     * that was sent to a node that went down may have been lost, so from then on its lingering avatar is excused.
     */
    public synchronized void judge(FaultScope scope) {
        long checksBefore = counted(Kind.CHECK);
        everDown = everDown.plus(scope.down());
        sort(scope);
        checksDuringFault += counted(Kind.CHECK) - checksBefore;
        recoveries += scope.equals(FaultScope.NONE) ? 0 : 1;
    }

    /** The same for a time before the fault, or after the recovery. */
    public synchronized void judgeOutsideFault() {
        sort(FaultScope.NONE);
    }

    private void sort(FaultScope scope) {
        unjudged.forEach((group, cases) -> {
            if (scope.splits(group.nodes) || everDown.overlaps(group.logoutSockets)) {
                excused.merge(group.kind, cases.count, Long::sum);
            } else {
                counted.merge(group.kind, cases.count, Long::sum);
                examples.addAll(cases.examples);
            }
        });
        unjudged.clear();
    }

    /** How many of the sorted cases the fault excuses. */
    public synchronized long excused(Kind kind) {
        return excused.getOrDefault(kind, 0L);
    }

    /** How many of the sorted cases the fault does not excuse. */
    public synchronized long counted(Kind kind) {
        return counted.getOrDefault(kind, 0L);
    }

    /** How many checks were not excused between the fault and the recovery. */
    public synchronized long checksDuringFault() {
        return checksDuringFault;
    }

    /** The first few cases that were not excused. */
    public synchronized List<Example> examples() {
        return examples.stream()
                .sorted(Comparator.comparingLong(Example::timeNs))
                .limit(MAX_EXAMPLES)
                .toList();
    }

    private synchronized void add(Kind kind, NodeSet nodes, NodeSet logoutSockets, long nowNs, Supplier<String> what) {
        Cases cases = casesOf(kind, nodes, logoutSockets);
        if (cases.count++ < MAX_EXAMPLES) {
            cases.examples.add(new Example(nowNs, what.get()));
        }
    }

    private Cases casesOf(Kind kind, NodeSet nodes, NodeSet logoutSockets) {
        return unjudged.computeIfAbsent(new Group(kind, nodes, logoutSockets), group -> new Cases());
    }

    private NodeSet nodesOf(int viewer, int other) {
        return of(viewer).nodes().plus(of(other).nodes());
    }

    private String name(int bot) {
        return "bot " + bot + (of(bot).nodes().isEmpty() ? "" : " (" + of(bot) + ")");
    }
}
