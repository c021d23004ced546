package dev.plesio.client.conformance;

import dev.plesio.client.Avatar;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Replica;
import dev.plesio.client.Resumption;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Records a listener's events, spelled as in the conformance vectors. */
final class EventLog implements Listener {
    private final List<String> events = new ArrayList<>();

    void note(String event) {
        events.add(event);
    }

    List<String> take() {
        List<String> taken = List.copyOf(events);
        events.clear();
        return taken;
    }

    @Override
    public void onAppeared(Replica replica) {
        note("appeared " + replica.id());
    }

    @Override
    public void onVanished(Replica replica) {
        note("vanished " + replica.id());
    }

    @Override
    public void onCorrected(Avatar avatar, Refusal reason) {
        note("corrected " + reason);
    }

    @Override
    public void onDisplaced(Avatar avatar, Motion motion) {
        note("displaced");
    }

    @Override
    public void onWorldChanged(WorldKey world) {
        note("world " + world.map() + "/" + world.instance());
    }

    @Override
    public void onWalkRefused(long command, Refusal reason) {
        note("walkRefused " + reason);
    }

    @Override
    public void onAnnouncement(String text) {
        note("announcement " + text);
    }

    @Override
    public void onInterrupted(Disconnect cause) {
        note("interrupted");
    }

    @Override
    public void onResumed(Resumption how) {
        note("resumed "
                + switch (how) {
                    case WHOLE -> "whole";
                    case NOTICES_LOST -> "noticesLost";
                    case NEW_START -> "newStart";
                });
    }

    @Override
    public void onDisconnected(Disconnect cause) {
        note("disconnected" + cause.farewell().map(reason -> " " + reason).orElse(""));
    }
}
