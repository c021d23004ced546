package dev.plesio.server.core.reliable;

import dev.plesio.server.cluster.codec.SnapshotCodec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One sending actor and a few receiving ones, on a seeded network that loses, duplicates, delays and so reorders
 * packets in both directions. It only records what happens; {@link ReliableStreamTest} judges that.
 */
final class LossyStreams {
    static final long RETRY_MS = 300;
    static final int CAPACITY_BYTES = 300_000;
    static final int MAX_MESSAGE_BYTES = 40_000;

    private static final int STEP_MS = 10;
    private static final String SENDER = "sender";

    record Message(long number, int bytes) implements Sequenced {}

    record Batch(long sentMs, List<Message> messages) {}

    /** One receiving actor, and the record of its stream. */
    static final class Recipient {
        /** What the sender has agreed to send. */
        final List<Message> offered = new ArrayList<>();

        /** Those of them that were unacknowledged when the sender crashed. */
        final Set<Message> forfeited = new HashSet<>();

        final List<Batch> batches = new ArrayList<>();
        final List<Message> delivered = new ArrayList<>();
        int refused;

        private ReceiverTable<String> receivers = new ReceiverTable<>();
        private long acknowledged;

        List<Message> unacknowledged() {
            return offered.stream()
                    .filter(message -> message.number > acknowledged && !forfeited.contains(message))
                    .toList();
        }
    }

    private record Packet(long arrivalMs, long order, Runnable arrive) {}

    final Random random;
    final List<Recipient> recipients = Stream.generate(Recipient::new).limit(3).toList();
    final ReliableSender.Config config;
    double loss;
    double duplication;
    int maxDelayMs = 1;
    long nowMs = 1_000;

    private final SnapshotCodec codec = new SnapshotCodec();
    private final PriorityQueue<Packet> network =
            new PriorityQueue<>(Comparator.comparingLong(Packet::arrivalMs).thenComparingLong(Packet::order));
    private SenderTable<Integer, Message> senders;
    private long lastNumber;
    private long packets;

    LossyStreams(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        int window = List.of(1, 3, Integer.MAX_VALUE).get(random.nextInt(3));
        int windowBytes = random.nextBoolean() ? 4_096 : ReliableSender.MAX_BATCH_BYTES;
        config = new ReliableSender.Config(RETRY_MS, window, windowBytes, CAPACITY_BYTES);
        senders = new SenderTable<>(config);
    }

    /** Chooses how bad the network is. */
    void degrade() {
        loss = 0.6 * random.nextDouble();
        duplication = 0.3 * random.nextDouble();
        maxDelayMs = 1 + random.nextInt(1_500);
    }

    /** Offers the sender a burst of messages, now and then. */
    void offerSome() {
        for (int count = random.nextInt(8) == 0 ? 1 + random.nextInt(4) : 0; count > 0; count--) {
            offer(
                    random.nextInt(recipients.size()),
                    1 + random.nextInt(random.nextInt(4) == 0 ? MAX_MESSAGE_BYTES : 99));
        }
    }

    void offer(int to, int bytes) {
        lastNumber = SequenceNumbers.next(lastNumber, nowMs);
        Message message = new Message(lastNumber, bytes);
        if (senders.offer(to, message, nowMs, this::transmit)) {
            recipients.get(to).offered.add(message);
        } else {
            recipients.get(to).refused++;
        }
    }

    /** Lets time pass, and runs {@code eachStep} every few milliseconds. */
    void run(long lengthMs, Runnable eachStep) {
        for (long endMs = nowMs + lengthMs; nowMs < endMs; ) {
            nowMs += STEP_MS;
            eachStep.run();
            while (!network.isEmpty() && network.element().arrivalMs <= nowMs) {
                network.remove().arrive.run();
            }
            if (senders.retryMs() <= nowMs) {
                senders.retryIfDue(nowMs, this::transmit);
            }
        }
    }

    /** Stops losing packets, and waits for those that are on their way and for the retries. */
    void heal() {
        loss = 0;
        maxDelayMs = 1;
        run(5_000, () -> {});
    }

    boolean isSenderIdle() {
        return senders.isEmpty() && senders.retryMs() == RetryTimer.NEVER;
    }

    void migrateSender() {
        senders = migrated(senders);
        senders.resend(nowMs, this::transmit);
    }

    void migrateRecipient() {
        Recipient recipient = anyRecipient();
        recipient.receivers = migrated(recipient.receivers);
    }

    void crashSender() {
        recipients.forEach(recipient -> recipient.forfeited.addAll(recipient.unacknowledged()));
        senders = new SenderTable<>(config);
        lastNumber = 0;
    }

    void crashRecipient() {
        anyRecipient().receivers = new ReceiverTable<>();
    }

    private Recipient anyRecipient() {
        return recipients.get(random.nextInt(recipients.size()));
    }

    @SuppressWarnings("unchecked")
    private <T> T migrated(T state) {
        return (T) codec.decode(codec.encode(state));
    }

    private void transmit(int to, List<Message> batch) {
        Recipient recipient = recipients.get(to);
        recipient.batches.add(new Batch(nowMs, batch));
        send(() -> {
            recipient.delivered.addAll(recipient.receivers.accept(SENDER, batch, nowMs));
            long number = recipient.receivers.lastFrom(SENDER);
            send(() -> {
                recipient.acknowledged = Math.max(recipient.acknowledged, number);
                senders.acknowledge(to, number, nowMs, this::transmit);
            });
        });
    }

    private void send(Runnable arrive) {
        for (int copies = random.nextDouble() < duplication ? 2 : 1; copies > 0; copies--) {
            if (random.nextDouble() >= loss) {
                network.add(new Packet(nowMs + 1 + random.nextInt(maxDelayMs), packets++, arrive));
            }
        }
    }
}
