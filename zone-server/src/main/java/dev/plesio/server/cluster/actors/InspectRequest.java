package dev.plesio.server.cluster.actors;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;

/**
 * A task that an actor runs on its own state machine, on its own thread. The outcome is empty if the actor is migrating
 * or has stopped.
 */
record InspectRequest<T>(Task<T> task, CompletableFuture<Optional<T>> outcome)
        implements NoSerializationVerificationNeeded {
    interface Task<T> {
        Optional<T> run(Object actor, LoadMeter loadMeter, long nowMs);
    }

    /** A task that throws does not stop the actor. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the outcome.
    void run(Object actor, LoadMeter loadMeter, long nowMs) {
        outcome.completeAsync(() -> task.run(actor, loadMeter, nowMs), Runnable::run);
    }

    void refuse() {
        outcome.complete(Optional.empty());
    }
}
