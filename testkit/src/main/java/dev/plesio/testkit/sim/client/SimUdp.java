package dev.plesio.testkit.sim.client;

import dev.plesio.client.Datagrams;
import dev.plesio.testkit.sim.SimScheduler;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The peer-to-peer network between clients. Like UDP, it may lose, duplicate and reorder packets. */
public final class SimUdp {
    /** One packet in flight. */
    @SuppressWarnings("ArrayRecordComponent") // Tests modify only copies of the array.
    public record Packet(int port, byte[] bytes) {}

    private static final int FIRST_PORT = 40_000;

    private final SimScheduler scheduler;
    private final RandomGenerator random;
    private final Map<Integer, Consumer<byte[]>> listeners = new HashMap<>();
    private NetworkFaults faults = new NetworkFaults(5, 15, 0, 0);
    private Consumer<Packet> tap = packet -> {};
    private int nextPort = FIRST_PORT;

    public SimUdp(SimScheduler scheduler, RandomGenerator random) {
        this.scheduler = scheduler;
        this.random = random;
    }

    public void setFaults(NetworkFaults newFaults) {
        faults = newFaults;
    }

    /** From now on shows the observer each packet that a client sends. */
    public void tap(Consumer<Packet> observer) {
        tap = observer;
    }

    /** Delivers any packet at once. */
    public void inject(Packet packet) {
        listeners.getOrDefault(packet.port, bytes -> {}).accept(packet.bytes);
    }

    /** A socket for {@link dev.plesio.client.Login#withPeers}. */
    public Datagrams socket() {
        int port = nextPort++;
        return new Datagrams() {
            @Override
            public void open(Consumer<byte[]> recipient) {
                listeners.put(port, recipient);
            }

            @Override
            public int port() {
                return port;
            }

            @Override
            public void send(byte[] address, int to, byte[] bytes) {
                Packet packet = new Packet(to, bytes);
                tap.accept(packet);
                faults.delays(random)
                        .forEach(delayMs -> scheduler.at(scheduler.nowMs() + delayMs, () -> inject(packet)));
            }

            @Override
            public void close() {
                listeners.remove(port);
            }
        };
    }
}
