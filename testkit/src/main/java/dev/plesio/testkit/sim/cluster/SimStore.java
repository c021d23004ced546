package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.sql.Database;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The real store, in memory, a few milliseconds away. It outlives the cluster. */
public final class SimStore implements Store, AutoCloseable {
    private static final int MAX_DELAY_MS = 4;

    public final Database database = Database.inMemory();

    private final SimScheduler scheduler;
    private final RandomGenerator random;
    private boolean away;
    private double doubtRate;

    public SimStore(SimScheduler scheduler, RandomGenerator random) {
        this.scheduler = scheduler;
        this.random = random;
    }

    boolean isReliable() {
        return !away && doubtRate == 0;
    }

    public void setAway(boolean newAway) {
        away = newAway;
    }

    /** This share of the actors' requests take effect, but are answered with {@link Result.Unavailable}. */
    public void setDoubtRate(double rate) {
        doubtRate = rate;
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        boolean ofLogin = request instanceof Request.Identify
                || request instanceof Request.FindAccount
                || request instanceof Request.ListCharacters;
        scheduler.at(scheduler.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> {
            Result result = away ? new Result.Unavailable() : database.execute(request);
            Result heard = !ofLogin && random.nextDouble() < doubtRate ? new Result.Unavailable() : result;
            scheduler.at(scheduler.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> then.accept(heard));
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
