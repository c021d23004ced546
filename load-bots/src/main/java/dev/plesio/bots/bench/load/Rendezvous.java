package dev.plesio.bots.bench.load;

import java.time.Duration;
import java.util.concurrent.Phaser;

/** Keeps loads that run on threads of their own in step. A load goes on playing while it waits. Thread-safe. */
public final class Rendezvous {
    /** Every stage of a trial has a time limit of its own, so this one only has to be longer. */
    private static final Duration LIMIT = Duration.ofDays(1);

    private final Phaser phaser;

    public Rendezvous(int loads) {
        this.phaser = new Phaser(loads);
    }

    /** Runs the load until every other has come here too, or has left. */
    public void await(Load load) {
        int phase = phaser.arrive();
        load.runUntil(() -> phaser.getPhase() != phase, LIMIT);
    }

    /** From now on the other loads do not wait for the caller's. */
    public void leave() {
        phaser.arriveAndDeregister();
    }
}
