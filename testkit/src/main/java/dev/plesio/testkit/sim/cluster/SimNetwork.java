package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.cluster.codec.KryoCodec;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** The network between nodes. A message that crosses it goes through Kryo, as it does in a cluster. */
public final class SimNetwork {
    /** Pekko drops anything larger. This leaves room for its envelope. */
    private static final int MAX_MESSAGE_BYTES = 255 << 10;

    private final SimScheduler scheduler;
    private final RandomGenerator random;
    private final KryoCodec codec = new KryoCodec();
    private NetworkFaults faults = NetworkFaults.NONE;
    private boolean down;
    private Predicate<Object> lost = message -> false;
    private ObjIntConsumer<Object> tap = (message, bytes) -> {};

    SimNetwork(SimScheduler scheduler, RandomGenerator random) {
        this.scheduler = scheduler;
        this.random = random;
    }

    public void setFaults(NetworkFaults newFaults) {
        faults = newFaults;
    }

    /** From now on nothing arrives, not even messages in flight. */
    void shutDown() {
        down = true;
    }

    boolean isDown() {
        return down;
    }

    public void lose(Predicate<Object> which) {
        lost = which;
    }

    public void tap(ObjIntConsumer<Object> newTap) {
        tap = newTap;
    }

    <M> void send(SimNode from, SimNode to, Class<M> type, M message, Consumer<M> recipient) {
        if (lost.test(message)) {
            return;
        }
        if (from == to) {
            scheduler.at(scheduler.nowMs(), () -> arrive(from, to, message, recipient));
            return;
        }

        byte[] bytes = codec.encode(message);
        if (bytes.length > MAX_MESSAGE_BYTES) {
            throw new AssertionError(
                    "a " + message.getClass().getName() + " of " + bytes.length + " bytes is too large to cross");
        }
        tap.accept(message, bytes.length);
        faults.delays(random)
                .forEach(delayMs -> scheduler.at(
                        scheduler.nowMs() + delayMs,
                        () -> arrive(from, to, type.cast(codec.decode(bytes)), recipient)));
    }

    private <M> void arrive(SimNode from, SimNode to, M message, Consumer<M> recipient) {
        if (!down && from.reaches(to)) {
            recipient.accept(message);
        }
    }
}
