package dev.plesio.testkit.sim;

import dev.plesio.server.cluster.KryoCodec;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** The network between nodes. A message that crosses it goes through Kryo, as it does in a cluster. */
final class Fabric {
    /** Pekko drops anything larger. This leaves room for its envelope. */
    private static final int MAX_MESSAGE_BYTES = 255 << 10;

    private final Timeline timeline;
    private final RandomGenerator random;
    private final KryoCodec codec = new KryoCodec();
    private Faults faults = Faults.NONE;
    private boolean down;
    private Predicate<Object> lost = message -> false;
    private ObjIntConsumer<Object> tap = (message, bytes) -> {};

    Fabric(Timeline timeline, RandomGenerator random) {
        this.timeline = timeline;
        this.random = random;
    }

    void setFaults(Faults newFaults) {
        faults = newFaults;
    }

    /** From now on nothing arrives, not even what is on its way. */
    void shutDown() {
        down = true;
    }

    boolean isDown() {
        return down;
    }

    void lose(Predicate<Object> which) {
        lost = which;
    }

    void tap(ObjIntConsumer<Object> newTap) {
        tap = newTap;
    }

    <M> void send(SimNode from, SimNode to, Class<M> type, M message, Consumer<M> recipient) {
        if (lost.test(message)) {
            return;
        }
        if (from == to) {
            timeline.at(timeline.nowMs(), () -> arrive(from, to, message, recipient));
            return;
        }

        byte[] bytes = codec.encode(message);
        if (bytes.length > MAX_MESSAGE_BYTES) {
            throw new AssertionError(
                    "a " + message.getClass().getName() + " of " + bytes.length + " bytes is too large to cross");
        }
        tap.accept(message, bytes.length);
        faults.delays(random)
                .forEach(delayMs -> timeline.at(
                        timeline.nowMs() + delayMs, () -> arrive(from, to, type.cast(codec.decode(bytes)), recipient)));
    }

    private <M> void arrive(SimNode from, SimNode to, M message, Consumer<M> recipient) {
        if (!down && from.reaches(to)) {
            recipient.accept(message);
        }
    }
}
