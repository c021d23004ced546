package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.DrawnPath;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** Replays the motions received for one mover, and draws it as a client would. */
final class ObserverReplay {
    /** About 60 frames a second. */
    static final int FRAME_MS = 16;

    /** Receives the index of a sample of the true path, and where the mover was drawn at that instant. */
    interface Watcher {
        void see(int sample, Vec3 drawn);
    }

    private final List<ReceivedMotions.Arrival> arrivals;
    private final Smoother smoother;
    private final DrawnPath path;
    private int next = 1;

    ObserverReplay(ReceivedMotions receivedMotions, Smoother smoother) {
        this.arrivals = receivedMotions.arrivals();
        this.smoother = smoother;
        this.path = new DrawnPath(arrivals.get(0).motion(), LabWorld.RULES, LabWorld.TERRAIN);
    }

    /** Calls the watcher for every sample after the mover appears. The true position is known only at samples. */
    static void watch(ReceivedMotions receivedMotions, Smoother smoother, Watcher watcher) {
        ObserverReplay observerReplay = new ObserverReplay(receivedMotions, smoother);
        for (int i = 0; i < receivedMotions.course().size(); i++) {
            long timeMs = receivedMotions.course().timeMs(i);
            if (timeMs >= receivedMotions.startMs()) {
                watcher.see(i, observerReplay.drawnAt(timeMs));
            }
        }
    }

    /** The time must not go back from one call to the next. */
    Vec3 drawnAt(long timeMs) {
        for (; next < arrivals.size() && arrivals.get(next).timeMs() <= timeMs; next++) {
            path.follow(arrivals.get(next).motion(), arrivals.get(next).timeMs(), smoother);
        }
        return path.positionAt(timeMs);
    }
}
