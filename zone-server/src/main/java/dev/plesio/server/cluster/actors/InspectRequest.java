package dev.plesio.server.cluster.actors;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;

/** A task that an entity's own actor runs on its machine. It has no outcome if that is moving, or has stopped. */
record InspectRequest<T>(Task<T> task, CompletableFuture<Optional<T>> outcome)
        implements NoSerializationVerificationNeeded {
    interface Task<T> {
        Optional<T> run(Object actor, LoadMeter loadMeter, long nowMs);
    }

    /** A task that throws does not stop the actor. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the outcome.
    void carryOut(Object actor, LoadMeter loadMeter, long nowMs) {
        outcome.completeAsync(() -> task.run(actor, loadMeter, nowMs), Runnable::run);
    }

    void turnAway() {
        outcome.complete(Optional.empty());
    }
}
