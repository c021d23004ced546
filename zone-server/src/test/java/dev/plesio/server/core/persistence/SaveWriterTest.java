package dev.plesio.server.core.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SaveWriterTest {
    private static final long START_MS = 1_800_000_000_000L;

    private final WorldConfig config;

    SaveWriterTest() throws SettingsException {
        config = Settings.readWorld(null, List.of());
    }

    @Test
    void saveFallsDueWithinTheIntervalAndNotMuchSooner() {
        long intervalMs = config.saveIntervalMs();
        for (long dirtyMs = START_MS; dirtyMs < START_MS + intervalMs; dirtyMs += 7) {
            assertThat(dueMs(dirtyMs) - dirtyMs).isBetween(intervalMs * 9 / 10, intervalMs);
        }
    }

    @Test
    void writersThatChangeTwentyMillisecondsApartShareAFewTimesOfSaving() {
        long[] dueMs = LongStream.range(0, config.saveIntervalMs() / 20)
                .map(i -> dueMs(START_MS + 20 * i))
                .toArray();

        assertThat(dueMs).hasSizeGreaterThan(100);
        assertThat(LongStream.of(dueMs).distinct().count()).isBetween(16L, 17L);
    }

    /** Until the save is due, a writer needs neither a message bus nor an endpoint. */
    private long dueMs(long dirtyMs) {
        SaveWriter writer =
                new SaveWriter(
                        new SaveWriter.State(),
                        new ActorServices(new ActorAddress.OfPlayer(1), config, null, null, new Counters()),
                        Owner.character(1)) {
                    @Override
                    protected Contents contents(ActorMessage.Transact patching, long nowMs) {
                        throw new AssertionError("the save is not due");
                    }
                };
        writer.markDirty(dirtyMs);
        return writer.dueMs();
    }
}
