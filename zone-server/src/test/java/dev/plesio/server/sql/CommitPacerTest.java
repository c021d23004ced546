package dev.plesio.server.sql;

import static dev.plesio.server.sql.OnBothStores.ANN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Request;
import org.junit.jupiter.api.Test;

class CommitPacerTest {
    private static final Request.Transact TRADE = OnBothStores.transaction("trade", 1, null);

    private final CommitPacer pacer = new CommitPacer(0);

    @Test
    void loneSenderNeverWaits() {
        pacer.onBatch(1, 100);

        assertThat(pacer.dueNs(TRADE, 101)).isEqualTo(101);
    }

    @Test
    void afterALargeBatchRequestsWaitForOneMomentAndNoLonger() {
        pacer.onBatch(200, 100);
        long nextNs = 100 + CommitPacer.MAX_DELAY_NS;

        assertThat(pacer.dueNs(TRADE, 101)).isEqualTo(nextNs);
        assertThat(pacer.dueNs(TRADE, nextNs - 1)).isEqualTo(nextNs);
        assertThat(pacer.dueNs(TRADE, nextNs + 1)).isEqualTo(nextNs + 1);
    }

    @Test
    void senderWithABacklogNeverWaits() {
        pacer.onBatch(200, 100);

        assertThat(pacer.dueNs(new Request.Transact(TRADE.transaction(), null, true), 101))
                .isEqualTo(101);
    }

    @Test
    void saveWaitsForTheOthersOfItsMomentEvenOnAnIdleStore() {
        assertThat(pacer.dueNs(OnBothStores.save(ANN, 1, 1, ""), 7)).isEqualTo(7 + CommitPacer.MAX_DELAY_NS);
    }
}
