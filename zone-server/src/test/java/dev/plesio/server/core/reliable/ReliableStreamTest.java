package dev.plesio.server.core.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.reliable.LossyStreams.Batch;
import dev.plesio.server.core.reliable.LossyStreams.Message;
import dev.plesio.server.core.reliable.LossyStreams.Recipient;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The properties of a reliable stream, on seeded random networks. {@code -Dplesio.seeds=N} runs more seeds. */
class ReliableStreamTest {
    private static final int SEEDS = Integer.getInteger("plesio.seeds", 40);

    @Test
    void everyMessageArrivesOnceAndInOrderWhileBothEndsMigrate() {
        forEachSeed(streams -> {
            runWithFaults(streams, streams::migrateSender, streams::migrateRecipient);

            for (Recipient recipient : streams.recipients) {
                assertThat(recipient.delivered).isNotEmpty().isEqualTo(recipient.offered);
            }
        });
    }

    @Test
    void senderThatCrashesLosesOnlyWhatWasUnacknowledged() {
        forEachSeed(streams -> {
            runWithFaults(streams, streams::crashSender);

            for (Recipient recipient : streams.recipients) {
                List<Message> expected = recipient.offered.stream()
                        .filter(message ->
                                !recipient.forfeited.contains(message) || recipient.delivered.contains(message))
                        .toList();
                assertThat(recipient.delivered).isEqualTo(expected);
            }
        });
    }

    /** It may be given a message a second time, since it has forgotten its last number. */
    @Test
    void receiverThatCrashesMissesNothing() {
        forEachSeed(streams -> {
            runWithFaults(streams, streams::crashRecipient);

            for (Recipient recipient : streams.recipients) {
                assertThat(recipient.delivered.stream().distinct().toList()).isEqualTo(recipient.offered);
            }
        });
    }

    @Test
    void queueAndBatchesStayBoundedInAnOutageAndAllThatWasQueuedArrivesAfterIt() {
        forEachSeed(streams -> {
            Recipient recipient = streams.recipients.get(0);
            streams.loss = 1;

            streams.run(1_000, () -> streams.offer(0, 1 + streams.random.nextInt(LossyStreams.MAX_MESSAGE_BYTES)));

            assertThat(recipient.refused).isPositive();
            assertThat(bytesOf(recipient.offered))
                    .isGreaterThan(LossyStreams.CAPACITY_BYTES)
                    .isLessThanOrEqualTo(LossyStreams.CAPACITY_BYTES + LossyStreams.MAX_MESSAGE_BYTES);
            streams.heal();
            assertThat(recipient.delivered).isEqualTo(recipient.offered);
            assertThat(recipient.batches)
                    .allMatch(batch -> bytesOf(batch.messages()) <= ReliableSender.MAX_BATCH_BYTES);
        });
    }

    @Test
    void retriesInAnOutageSlowDownToFourTimesTheWaitAndNeverStop() {
        forEachSeed(streams -> {
            streams.degrade();
            streams.run(2_000, streams::offerSome);
            streams.loss = 1;
            streams.run(2_000, () -> {});
            streams.offer(0, 1);
            List<Batch> batches = streams.recipients.get(0).batches;
            streams.run(3_000, () -> {});
            batches.clear();

            streams.run(12_000, () -> {});

            assertThat(batches).hasSize(10);
            assertThat(batches.get(9).sentMs() - batches.get(0).sentMs()).isEqualTo(9 * 4 * LossyStreams.RETRY_MS);
        });
    }

    /** Large messages are left out: if the next one does not fit into a batch, a batch may repeat without it. */
    @Test
    void everyBatchCarriesSomethingNewWhileAnswersComeInTime() {
        forEachSeed(streams -> {
            streams.maxDelayMs = 100;
            streams.duplication = 0.2;

            streams.run(5_000, () -> streams.offer(streams.random.nextInt(3), 1 + streams.random.nextInt(1_000)));

            for (Recipient recipient : streams.recipients) {
                assertThat(recipient.batches)
                        .extracting(batch -> batch.messages()
                                .get(batch.messages().size() - 1)
                                .number())
                        .isNotEmpty()
                        .isSortedAccordingTo(Comparator.naturalOrder())
                        .doesNotHaveDuplicates();
            }
        });
    }

    @Test
    void senderThatHasMigratedDoesNotWaitForItsTimer() {
        LossyStreams streams = new LossyStreams(0);
        streams.loss = 1;
        streams.offer(0, 1);
        streams.loss = 0;

        streams.migrateSender();
        streams.run(20, () -> {});

        assertThat(streams.recipients.get(0).delivered).hasSize(1);
    }

    @Test
    void receiverForgetsOnlySendersThatHaveLongBeenSilent() {
        ReceiverTable<String> receivers = new ReceiverTable<>();
        List<Message> batch = List.of(new Message(7, 1));
        receivers.accept("active", batch, 0);
        receivers.accept("silent", batch, 0);
        receivers.accept("active", batch, 1);

        receivers.accept("new", batch, ReceiverTable.MEMORY_MS);

        assertThat(receivers.lastFrom("silent")).isZero();
        assertThat(receivers.lastFrom("active")).isEqualTo(7);
    }

    /** Sends for ten seconds over a bad network, with each fault about once a second, and then lets all settle. */
    private static void runWithFaults(LossyStreams streams, Runnable... faults) {
        streams.degrade();
        streams.run(10_000, () -> {
            for (Runnable fault : faults) {
                if (streams.random.nextInt(100) == 0) {
                    fault.run();
                }
            }
            streams.offerSome();
        });
        streams.heal();
        assertThat(streams.isSenderIdle()).isTrue();
    }

    private static int bytesOf(List<Message> messages) {
        return messages.stream().mapToInt(Message::bytes).sum();
    }

    private static void forEachSeed(Consumer<LossyStreams> property) {
        for (long seed = 0; seed < SEEDS; seed++) {
            LossyStreams streams = new LossyStreams(seed);
            try {
                property.accept(streams);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ", " + streams.config + ": " + e.getMessage(), e);
            }
        }
    }
}
