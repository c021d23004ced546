package dev.plesio.bots.probe;

import dev.plesio.client.Action;
import dev.plesio.client.Client;
import dev.plesio.protocol.probes.v1.Recount;
import dev.plesio.protocol.probes.v1.Transfer;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Makes one bot's transfers, one at a time, and counts its inventory before and after them. */
final class Trader {

    private static final long COUNT_PAUSE_NS = 200_000_000;

    /** A verdict may take 30 s while the database is unavailable. After this long, none will come. */
    private static final long VERDICT_TIMEOUT_NS = 35_000_000_000L;

    /** The purpose of the pending action. */
    private enum Step {
        OPEN,
        TRANSFER,
        /** A recount, after which none of this bot's transfers can commit any more. */
        FINISH,
        CLOSE
    }

    private record PendingStep(Step step, Action action, long sentNs) {}

    private final TransferLog giving;
    private final TransferLog taking;
    private final ProbeRun probeRun;
    private final RandomGenerator random;
    private @Nullable PendingStep pendingStep;
    private long nextNs = Long.MIN_VALUE;

    Trader(TransferLog giving, TransferLog taking, ProbeRun probeRun, RandomGenerator random) {
        this.giving = giving;
        this.taking = taking;
        this.probeRun = probeRun;
        this.random = random;
    }

    void frame(Client client) {
        long nowNs = client.frameNanos();
        if (pendingStep != null
                && (pendingStep.action.status() != Action.Status.PENDING
                        || nowNs - pendingStep.sentNs > VERDICT_TIMEOUT_NS)) {
            conclude(pendingStep, client);
            nextNs = nowNs + random.nextLong(probeRun.isClosing() ? COUNT_PAUSE_NS : 2 * probeRun.meanTradePauseNs());
            pendingStep = null;
        }
        if (pendingStep == null && nowNs >= nextNs && !client.isInterrupted()) {
            pendingStep = nextStep()
                    .map(step -> new PendingStep(step, send(step, client), nowNs))
                    .orElse(null);
        }
    }

    boolean isIdle() {
        return pendingStep == null && giving.hasGiver();
    }

    private Optional<Step> nextStep() {
        if (!giving.hasGiver()) {
            return Optional.of(Step.OPEN);
        }
        if (!probeRun.isClosing()) {
            return giving.takesMore() ? Optional.of(Step.TRANSFER) : Optional.empty();
        }
        if (!giving.isFinished()) {
            return Optional.of(Step.FINISH);
        }
        return taking.isFinished() && !taking.hasTakersCount() ? Optional.of(Step.CLOSE) : Optional.empty();
    }

    private Action send(Step step, Client client) {
        if (step != Step.TRANSFER) {
            return client.messages().send(Recount.getDefaultInstance());
        }
        return client.messages()
                .send(Transfer.newBuilder()
                        .setTo(giving.takerId())
                        .setCoins(TransferLog.draw(random))
                        .build());
    }

    private void conclude(PendingStep done, Client client) {
        Action action = done.action;
        boolean accepted = action.status() == Action.Status.ACCEPTED;
        if (action.message() instanceof Transfer transfer) {
            if (accepted) {
                giving.acknowledged(transfer.getCoins());
            } else if (action.refusal().orElse(Refusal.REFUSAL_TIMED_OUT) == Refusal.REFUSAL_TIMED_OUT) {
                giving.unknown(transfer.getCoins());
            }
        } else if (accepted && done.step == Step.OPEN) {
            long id = client.avatar().orElseThrow().id();
            giving.openGiver(id, client.holdings());
            taking.openTaker(id, client.holdings());
        } else if (accepted && done.step == Step.FINISH) {
            giving.closeGiver(client.holdings());
        } else if (accepted) {
            taking.closeTaker(client.holdings());
        }
    }
}
