package dev.plesio.server.core.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;

/**
 * A publisher and a subscriber, with a network between them that can lose, repeat and reorder messages. Each update that
 * the subscriber lets through is checked against the rig's own count of deltas, and not against sequence numbers.
 */
final class StreamRig {
    private static final long STEP_MS = 25;
    private static final long RETRY_MS = 250;
    private static final int IDS = 12;

    /** Four or more of these do not fit one message. */
    private static final int VALUE_BYTES = 30_000;

    record Value(long id, int version) {}

    /** What the publisher had when it sent an update: in which of its lives, and after how many deltas. */
    private record Truth(int life, int deltas, Map<Long, Value> values, boolean endsTick) {}

    private record Packet(long arrivalMs, int order, Runnable deliver) {}

    final Map<Long, Value> published = new TreeMap<>();
    final Map<Long, Value> copy = new HashMap<>();
    final Random random;
    double lossRate;
    double repeatRate;
    int jitterMs;
    int gaps;
    int snapshotsApplied;
    int deltasApplied;
    int requests;
    int expiredLeases;

    private final Queue<Packet> network =
            new PriorityQueue<>(Comparator.comparingLong(Packet::arrivalMs).thenComparingInt(Packet::order));
    private final StreamSubscriber<Value> subscriber = new StreamSubscriber<>(RETRY_MS, this::request, () -> gaps++);
    private final List<Long> incarnations = new ArrayList<>();
    private StreamPublisher<Value> publisher;
    private LeaseTable<String> leases;
    private Truth applied = new Truth(0, 0, Map.of(), false);
    private long nowMs = 1_000_000;
    private int deltas;
    private int serial;

    StreamRig(long seed) {
        random = new Random(seed);
        publisher = newPublisher(nowMs);
        leases = new LeaseTable<>();
    }

    /** Passes time, with this chance of a change in each step. Ticks are rare, so snapshots overtake unsent changes. */
    void run(long durationMs, double changeRate) {
        for (long endMs = nowMs + durationMs; nowMs < endMs; nowMs += STEP_MS) {
            while (!network.isEmpty() && network.element().arrivalMs <= nowMs) {
                network.remove().deliver.run();
            }
            if (random.nextDouble() < changeRate) {
                change(random.nextInt(IDS));
            }
            if (nowMs % 400 == 0) {
                tick();
            }
            subscriber.renewIfDue(nowMs);
        }
    }

    /** The publisher forgets its subscriber and some values, and starts again on a clock that is off by this much. */
    void restartPublisher(long clockErrorMs) {
        published.keySet().removeIf(id -> random.nextBoolean());
        long incarnation = nowMs + clockErrorMs;
        while (incarnations.contains(incarnation)) {
            incarnation++;
        }
        publisher = newPublisher(incarnation);
        leases = new LeaseTable<>();
    }

    /** As a {@code GhostPublisher} does for a new lease. */
    void resetAndSendSnapshot() {
        publisher.reset();
        deltas++;
        sendSnapshot();
    }

    boolean isOutdated() {
        return subscriber.isOutdated(nowMs);
    }

    private StreamPublisher<Value> newPublisher(long incarnation) {
        incarnations.add(incarnation);
        deltas = 0;
        // Every life counts from zero, so only the incarnation tells their deltas apart.
        return new StreamPublisher<>(incarnation, 0, value -> VALUE_BYTES, (older, newer) -> newer);
    }

    private void change(long id) {
        if (random.nextInt(3) == 0 && published.remove(id) != null) {
            publisher.departed(new Departure(id, 1, false));
        } else {
            Value value = new Value(id, ++serial);
            published.put(id, value);
            publisher.cancelDeparture(id);
            publisher.changed(id, value);
        }
    }

    private void tick() {
        leases.expire(nowMs, expired -> expiredLeases++);
        List<Update<Value>> flushed = publisher.flush(false);
        for (int i = 0; i < flushed.size(); i++) {
            deltas++;
            if (!leases.isEmpty()) {
                send(flushed.get(i), i == flushed.size() - 1);
            }
        }
    }

    private void request(boolean needsSnapshot) {
        requests++;
        transmit(() -> {
            leases.renew("subscriber", nowMs);
            if (needsSnapshot) {
                sendSnapshot();
            } else {
                send(publisher.heartbeat(), false);
            }
        });
    }

    private void sendSnapshot() {
        publisher.snapshot(published.values(), List.of()).forEach(part -> send(part, false));
    }

    private void send(Update<Value> update, boolean endsTick) {
        Truth truth = new Truth(incarnations.size(), deltas, Map.copyOf(published), endsTick);
        transmit(() -> receive(update, truth));
    }

    private void transmit(Runnable deliver) {
        do {
            if (random.nextDouble() >= lossRate) {
                network.add(new Packet(nowMs + 1 + random.nextInt(jitterMs + 1), ++serial, deliver));
            }
        } while (random.nextDouble() < repeatRate);
    }

    private void receive(Update<Value> message, Truth truth) {
        Update<Value> update = subscriber.receive(message, nowMs);
        if (update == null) {
            return;
        }
        if (update.isSnapshot()) {
            snapshotsApplied++;
            copy.clear();
            assertThat(truth.life != applied.life || truth.deltas >= applied.deltas)
                    .as("a snapshot does not take the copy back in time")
                    .isTrue();
        } else {
            deltasApplied++;
            assertThat(update.kind()).isEqualTo(Update.Kind.DELTA);
            assertThat(List.of(truth.life, truth.deltas))
                    .as("the life and the count of a delta")
                    .isEqualTo(List.of(applied.life, applied.deltas + 1));
        }
        update.changes().forEach(value -> copy.put(value.id, value));
        update.departures().forEach(departure -> copy.remove(departure.id()));
        if (update.isSnapshot() || truth.endsTick) {
            assertThat(copy).as("the copy after a " + update.kind()).isEqualTo(truth.values);
        }
        applied = truth;
    }
}
