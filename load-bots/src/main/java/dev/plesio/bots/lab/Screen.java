package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.DrawnPath;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** Plays one feed forwards, as a client would. */
final class Screen {
    /** About 60 frames a second. */
    static final int FRAME_MS = 16;

    /** Takes a sample of a course, and where the mover was drawn at that instant. */
    interface Watcher {
        void see(int sample, Vec3 drawn);
    }

    private final List<Feed.Arrival> arrivals;
    private final Smoother smoother;
    private final DrawnPath path;
    private int next = 1;

    Screen(Feed feed, Smoother smoother) {
        this.arrivals = feed.arrivals();
        this.smoother = smoother;
        this.path = new DrawnPath(arrivals.get(0).motion(), Field.RULES, Field.TERRAIN);
    }

    /** Shows the watcher every sample from the mover's appearance on. Only at those is the truth known. */
    static void watch(Feed feed, Smoother smoother, Watcher watcher) {
        Screen screen = new Screen(feed, smoother);
        for (int i = 0; i < feed.course().size(); i++) {
            long timeMs = feed.course().timeMs(i);
            if (timeMs >= feed.startMs()) {
                watcher.see(i, screen.drawnAt(timeMs));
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
