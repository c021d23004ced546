package dev.plesio.testkit.sim;

import dev.plesio.server.sql.Database;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.store.Store;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The real store, in memory, a few milliseconds away. It outlives the cluster. */
final class SimStore implements Store, AutoCloseable {
    private static final int MAX_DELAY_MS = 4;

    final Database database = Database.inMemory();

    private final Timeline timeline;
    private final RandomGenerator random;
    private boolean away;
    private double doubtRate;

    SimStore(Timeline timeline, RandomGenerator random) {
        this.timeline = timeline;
        this.random = random;
    }

    boolean isReliable() {
        return !away && doubtRate == 0;
    }

    void setAway(boolean newAway) {
        away = newAway;
    }

    /** This share of the entities' requests take effect, and are answered as if they might not have. */
    void setDoubtRate(double rate) {
        doubtRate = rate;
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        boolean ofLogin = request instanceof Request.Identify
                || request instanceof Request.FindAccount
                || request instanceof Request.ListCharacters;
        timeline.at(timeline.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> {
            Result result = away ? new Result.Unavailable() : database.execute(request);
            Result heard = !ofLogin && random.nextDouble() < doubtRate ? new Result.Unavailable() : result;
            timeline.at(timeline.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> then.accept(heard));
        });
    }

    @Override
    public byte[] secret() {
        return database.secret();
    }

    @Override
    public void close() {
        database.close();
    }
}
