package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.sql.Database;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** The real store on an in-memory database, with a few milliseconds of latency. It outlives the cluster. */
public final class SimStore implements Store, AutoCloseable {
    private static final int MAX_DELAY_MS = 4;

    public final Database database = Database.inMemory();

    private final SimScheduler scheduler;
    private final RandomGenerator random;
    private boolean unavailable;
    private double replyLossRate;
    private Predicate<Request> failing = request -> false;

    public SimStore(SimScheduler scheduler, RandomGenerator random) {
        this.scheduler = scheduler;
        this.random = random;
    }

    boolean isReliable() {
        return !unavailable && replyLossRate == 0;
    }

    public void setUnavailable(boolean isUnavailable) {
        unavailable = isUnavailable;
    }

    /** From now on, the matching requests find the store unavailable. */
    public void fail(Predicate<Request> requests) {
        failing = requests;
    }

    /** This share of the actors' requests take effect, but are answered with {@link Result.Unavailable}. */
    public void setReplyLossRate(double rate) {
        replyLossRate = rate;
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        boolean ofLogin = request instanceof Request.Identify || request instanceof Request.ListCharacters;
        scheduler.at(scheduler.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> {
            Result result = unavailable || failing.test(request) ? new Result.Unavailable() : database.execute(request);
            Result reply = !ofLogin && random.nextDouble() < replyLossRate ? new Result.Unavailable() : result;
            scheduler.at(scheduler.nowMs() + random.nextInt(1, MAX_DELAY_MS), () -> then.accept(reply));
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
