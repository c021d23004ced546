package dev.plesio.testkit.sim.client;

import dev.plesio.client.Action;
import dev.plesio.client.Listener;
import dev.plesio.client.Replica;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records the events that one client reports to its game. */
public final class ClientRecorder implements Listener {
    private final List<Refusal> corrections = new ArrayList<>();
    private final Map<Long, Integer> appearances = new HashMap<>();
    private final Map<Long, List<Motion>> updates = new HashMap<>();
    private final List<Action> begun = new ArrayList<>();
    private long moves;
    private int displacements;

    ClientRecorder() {}

    /** The reason for each correction so far. */
    public List<Refusal> corrections() {
        return Collections.unmodifiableList(corrections);
    }

    /** How many times rules have teleported or pushed the player. */
    public int displacements() {
        return displacements;
    }

    /** How many times an entity came into view. */
    public int appearancesOf(long id) {
        return appearances.getOrDefault(id, 0);
    }

    /** The motion updates that arrived for an entity while it was in view. */
    public List<Motion> updatesOf(long id) {
        return List.copyOf(updates.getOrDefault(id, List.of()));
    }

    /** The player's own actions, in the order in which their playback began. */
    public List<Action> begun() {
        return Collections.unmodifiableList(begun);
    }

    /** How many motions the player sent. */
    public long moves() {
        return moves;
    }

    @Override
    public void onAppeared(Replica replica) {
        appearances.merge(replica.id(), 1, Integer::sum);
    }

    @Override
    public void onMoved(Replica replica) {
        updates.computeIfAbsent(replica.id(), id -> new ArrayList<>()).add(replica.motion());
    }

    @Override
    public void onActionBegun(Action action) {
        begun.add(action);
    }

    @Override
    public void onSent(long command, Motion motion) {
        moves++;
    }

    @Override
    public void onCorrected(dev.plesio.client.Avatar avatar, Refusal reason) {
        corrections.add(reason);
    }

    @Override
    public void onDisplaced(dev.plesio.client.Avatar avatar, Motion motion) {
        displacements++;
    }
}
