package dev.plesio.server.core.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Seeded runs of a {@link StreamRig}, which fails if a delta is applied across a gap or a snapshot is not whole. */
class ReplicationStreamTest {
    private static final int SEEDS = Integer.getInteger("plesio.seeds", 40);

    @Test
    void perfectNetworkCostsOneSnapshotAndOneRenewalASecond() {
        convergesAfter(rig -> {
            rig.run(10_000, 0.8);

            assertThat(rig.snapshotsApplied).isOne();
            assertThat(rig.deltasApplied).isGreaterThan(20);
            assertThat(rig.requests).isEqualTo(10);
            assertThat(rig.gaps).isZero();
        });
    }

    @Test
    void unansweredRenewalIsRepeatedWithinTheSecond() {
        convergesAfter(rig -> {
            rig.run(2_500, 0);
            long before = rig.requests;
            rig.lossRate = 1;
            rig.run(2_000, 0);

            assertThat(rig.requests - before).isGreaterThan(3);
        });
    }

    @Test
    void repeatedMessagesAreNoGap() {
        convergesAfter(rig -> {
            rig.repeatRate = 0.5;
            rig.run(10_000, 0.8);

            assertThat(rig.snapshotsApplied).isOne();
            assertThat(rig.gaps).isZero();
        });
    }

    @Test
    void lostRepeatedAndReorderedMessagesLeadToSnapshots() {
        convergesAfter(rig -> {
            rig.run(500, 0.8);
            disturb(rig);
            rig.run(60_000, 0.8);

            assertThat(rig.gaps).isPositive();
        });
    }

    @Test
    void lossOfAQuietPublishersLastDeltaIsNoticed() {
        convergesAfter(rig -> {
            rig.run(2_000, 0);
            rig.lossRate = 1;
            rig.run(25, 1);
            rig.run(500, 0);

            assertThat(rig.copy).isNotEqualTo(rig.published);
        });
    }

    @Test
    void restartedPublisherIsFollowedEvenIfItsClockIsBehind() {
        convergesAfter(rig -> {
            disturb(rig);
            for (int life = 0; life < 10; life++) {
                rig.run(rig.random.nextInt(3_000), 0.8);
                rig.restartPublisher(rig.random.nextInt(-3_000, 3_000));
            }
        });
    }

    @Test
    void subscriberWhoseLeaseExpiredCatchesUp() {
        convergesAfter(rig -> {
            rig.run(2_000, 0.8);
            assertThat(rig.isOutdated()).isFalse();

            rig.lossRate = 1;
            rig.run(LeaseTable.LEASE_MS + 1_000, 0.8);

            assertThat(rig.expiredLeases).isOne();
            assertThat(rig.isOutdated()).isTrue();
        });
    }

    @Test
    void snapshotThatWasNotAskedForReplacesUnsentChanges() {
        convergesAfter(rig -> {
            for (int i = 0; i < 10; i++) {
                rig.run(100 + rig.random.nextInt(1_000), 0.8);
                rig.resetAndSendSnapshot();
            }
            rig.run(100, 0);

            assertThat(rig.snapshotsApplied).isEqualTo(11);
            assertThat(rig.gaps).isZero();
        });
    }

    @Test
    void departuresThatFillSeveralMessagesComeAfterEveryChange() {
        StreamPublisher<Long> publisher = new StreamPublisher<>(1, 0, id -> 60_000, (older, newer) -> newer);
        LongStream.range(0, 3).forEach(id -> publisher.changed(id, id));
        LongStream.range(0, 5_000).forEach(id -> publisher.departed(new Departure(id, 1, false)));

        List<Update<Long>> deltas = publisher.flush(false);

        assertThat(deltas).map(Update::sequence).containsExactly(1L, 2L, 3L, 4L);
        assertThat(deltas).map(delta -> delta.changes().size()).containsExactly(1, 1, 1, 0);
        assertThat(deltas).map(delta -> delta.departures().isEmpty()).containsExactly(true, true, false, false);
        assertThat(deltas).flatMap(Update::departures).hasSize(5_000);
        assertThat(publisher.flush(false)).isEmpty();
        assertThat(publisher.flush(true)).map(Update::sequence).containsExactly(5L);
    }

    private static void disturb(StreamRig rig) {
        rig.lossRate = 0.05 + 0.3 * rig.random.nextDouble();
        rig.repeatRate = 0.3;
        rig.jitterMs = rig.random.nextInt(800);
    }

    /** Once the network heals, late messages take under a second, a renewal one more, and a snapshot the rest. */
    private static void convergesAfter(Consumer<StreamRig> faults) {
        for (int seed = 0; seed < SEEDS; seed++) {
            StreamRig rig = new StreamRig(seed);
            try {
                faults.accept(rig);
                rig.lossRate = 0;
                rig.repeatRate = 0;
                rig.jitterMs = 0;
                rig.run(2_500, 0);
                assertThat(rig.copy).isEqualTo(rig.published);
                assertThat(rig.isOutdated()).isFalse();
            } catch (AssertionError e) {
                throw new AssertionError("with the seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }
}
