package dev.plesio.server.cluster;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;

/** A task that an entity's own actor runs on its machine. It has no outcome if that is moving, or has stopped. */
record Visit<T>(Task<T> task, CompletableFuture<Optional<T>> outcome) implements NoSerializationVerificationNeeded {
    interface Task<T> {
        Optional<T> run(Object machine, Workload workload, long nowMs);
    }

    /** A task that throws does not stop the actor. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the outcome.
    void carryOut(Object machine, Workload workload, long nowMs) {
        outcome.completeAsync(() -> task.run(machine, workload, nowMs), Runnable::run);
    }

    void turnAway() {
        outcome.complete(Optional.empty());
    }
}
