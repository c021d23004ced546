package dev.plesio.server.core.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReplicaTableTest {
    private static final long HOLD_MS = 1_000;
    private static final long TOMBSTONE_MS = 5_000;

    private static final class Copy extends Replica {
        long reportedEpoch;

        Copy(long id) {
            super(id);
        }
    }

    private final List<Long> removed = new ArrayList<>();
    private ReplicaTable<Copy> table = newTable(TOMBSTONE_MS);

    @Test
    void highestEpochWinsInAnyOrderOfArrival() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<Runnable> messages = new ArrayList<>();
            Map<Long, Long> survivors = new HashMap<>();
            for (long id = 0; id < 6; id++) {
                long lastEpoch = 1L + random.nextInt(4);
                boolean survives = random.nextBoolean();
                messages.addAll(journey(id, lastEpoch, survives));
                if (survives) {
                    survivors.put(id, lastEpoch);
                }
            }
            List.copyOf(messages).stream().filter(each -> random.nextBoolean()).forEach(messages::add);
            Collections.shuffle(messages, random);
            table = newTable(TOMBSTONE_MS);

            messages.forEach(Runnable::run);
            table.expire(HOLD_MS);

            assertThat(table.all())
                    .as("with the seed " + seed)
                    .allMatch(copy -> copy.isFrom(zoneOf(copy.reportedEpoch)))
                    .map(copy -> Map.entry(copy.id, copy.reportedEpoch))
                    .containsExactlyInAnyOrderElementsOf(survivors.entrySet());
            assertThat(removed)
                    .as("with the seed " + seed)
                    .doesNotHaveDuplicates()
                    .noneMatch(survivors::containsKey);
        }
    }

    @Test
    void entityBetweenZonesIsHeldForAWhileFromItsFirstDeparture() {
        report(1, 1);
        report(2, 1);
        table.depart(new Departure(1, 1, true), HOLD_MS, 0);
        table.depart(new Departure(2, 1, true), HOLD_MS, 500);
        table.depart(new Departure(1, 1, true), HOLD_MS, 500);

        table.expire(HOLD_MS - 1);
        assertThat(removed).isEmpty();
        table.expire(HOLD_MS);
        assertThat(removed).containsExactly(1L);
        table.expire(HOLD_MS + 500);
        assertThat(removed).containsExactly(1L, 2L);
        assertThat(table.isEmpty()).isTrue();
    }

    @Test
    void snapshotKeepsOnlyWhatItReportsOfItsOwnZone() {
        report(1, 1);
        report(2, 1);
        report(3, 2);

        table.holdAllFrom(zoneOf(1), HOLD_MS);
        report(2, 1);
        table.expire(HOLD_MS);

        assertThat(table.all()).map(copy -> copy.id).containsExactlyInAnyOrder(2L, 3L);
        assertThat(table.find(1)).isNull();
    }

    @Test
    void tombstoneRefusesOnlyOldEpochsAndOnlyForAWhile() {
        table.depart(new Departure(1, 2, false), HOLD_MS, 0);
        table.expire(TOMBSTONE_MS - 1);
        assertThat(table.accepts(1, 2)).isFalse();
        assertThat(table.accepts(1, 3)).isTrue();

        table.expire(TOMBSTONE_MS);
        assertThat(table.isEmpty()).isTrue();
    }

    @Test
    void withoutTombstonesAnEntityMayReturnWithItsEpoch() {
        table = newTable(0);
        report(1, 1);
        table.depart(new Departure(1, 1, false), HOLD_MS, 0);

        assertThat(removed).containsExactly(1L);
        assertThat(table.accepts(1, 1)).isTrue();
    }

    /** What the zones say of an entity that each hands to the next. */
    private List<Runnable> journey(long id, long lastEpoch, boolean survives) {
        List<Runnable> messages = new ArrayList<>();
        for (long next = 1; next <= lastEpoch; next++) {
            long epoch = next;
            messages.add(() -> report(id, epoch));
            if (epoch < lastEpoch || !survives) {
                messages.add(() -> table.depart(new Departure(id, epoch, epoch < lastEpoch), HOLD_MS, 0));
            }
        }
        return messages;
    }

    private void report(long id, long epoch) {
        if (table.accepts(id, epoch)) {
            Copy known = table.find(id);
            Copy copy = known == null ? new Copy(id) : known;
            copy.reportedEpoch = epoch;
            table.put(copy, epoch, zoneOf(epoch));
        }
    }

    private ReplicaTable<Copy> newTable(long tombstoneMs) {
        removed.clear();
        return new ReplicaTable<>(tombstoneMs, (copy, nowMs) -> removed.add(copy.id));
    }

    private static ZoneKey zoneOf(long epoch) {
        return new ZoneKey(WorldKey.MAIN, (int) epoch, 0);
    }
}
