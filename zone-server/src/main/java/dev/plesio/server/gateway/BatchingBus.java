package dev.plesio.server.gateway;

import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorBus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * The message bus as one gateway thread uses it. It collects the messages for actors, and has one of the actors' own
 * threads send them together. Waking such a thread for each message costs more than verifying a move.
 */
final class BatchingBus implements ActorBus {
    private final ActorBus bus;
    private final Executor actorThreads;
    private final Executor gatewayThread;

    private List<Runnable> sends = new ArrayList<>();

    /** @param gatewayThread runs a task on the thread that uses this bus, when a batch is to end */
    BatchingBus(ActorBus bus, Executor actorThreads, Executor gatewayThread) {
        this.bus = bus;
        this.actorThreads = actorThreads;
        this.gatewayThread = gatewayThread;
    }

    /** Sends the waiting messages on the calling thread, so that they are in their mailboxes when it returns. */
    void sendNow() {
        takeBatch().run();
    }

    @Override
    public void send(ActorAddress to, Object message) {
        sends.add(() -> bus.send(to, message));
        if (sends.size() == 1) {
            gatewayThread.execute(() -> actorThreads.execute(takeBatch()));
        }
    }

    private Runnable takeBatch() {
        List<Runnable> batch = sends;
        sends = new ArrayList<>();
        return () -> batch.forEach(Runnable::run);
    }
}
