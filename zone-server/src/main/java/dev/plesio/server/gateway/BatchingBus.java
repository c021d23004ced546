package dev.plesio.server.gateway;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * The message bus as one gateway thread uses it. It collects the messages for actors, and has one of the actors' own
 * threads send them together. Waking such a thread for each message costs more than verifying a move.
 */
final class BatchingBus implements MessageBus {
    private final MessageBus bus;
    private final Executor actorThreads;
    private final Executor gatewayThread;

    private List<Runnable> sends = new ArrayList<>();

    /** @param gatewayThread runs a task on the thread that uses this bus, when a batch is to end */
    BatchingBus(MessageBus bus, Executor actorThreads, Executor gatewayThread) {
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

    @Override
    public void toConnection(Session session, ToConnection message) {
        bus.toConnection(session, message);
    }

    @Override
    public void toLoops(long node, long loops, ToLoop message) {
        bus.toLoops(node, loops, message);
    }

    @Override
    public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
        return bus.work(resultTo, task);
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        bus.toStore(resultTo, number, request);
    }

    private Runnable takeBatch() {
        List<Runnable> batch = sends;
        sends = new ArrayList<>();
        return () -> batch.forEach(Runnable::run);
    }
}
