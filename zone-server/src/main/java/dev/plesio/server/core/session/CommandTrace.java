package dev.plesio.server.core.session;

import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records a client's latest commands and their outcomes for the admin API. It records only while an operator keeps
 * reading it.
 */
public final class CommandTrace {
    private static final int MAX_ENTRIES = 64;
    private static final long KEPT_MS = 60_000;

    /** The outcome of a command. A move is {@code VOID} if the client sent it before it saw the latest correction. */
    public enum Outcome {
        PENDING,
        ACCEPTED,
        REFUSED,
        VOID
    }

    /** One command. The reason is the text that a rule gave with its refusal, or empty. */
    public record Entry(Wire.Command command, long timeMs, Outcome outcome, Refusal refusal, String reason) {
        Entry with(Outcome newOutcome, Refusal newRefusal, String newReason) {
            return new Entry(command, timeMs, newOutcome, newRefusal, newReason);
        }

        Entry with(Outcome newOutcome) {
            return with(newOutcome, refusal, reason);
        }
    }

    private @Nullable List<Entry> entries;
    private long untilMs;
    private long lastAcknowledged;

    void onCommand(Wire.Command command, long nowMs) {
        if (nowMs > untilMs) {
            entries = null;
        } else if (entries != null) {
            if (entries.size() == MAX_ENTRIES) {
                entries.remove(0);
            }
            entries.add(new Entry(command, nowMs, Outcome.PENDING, Refusal.REFUSAL_UNSPECIFIED, ""));
        }
    }

    /** Updates the outcomes of moves. A move gets no verdict, so its outcome is inferred from the avatar's state. */
    void onAvatarState(EntityState entity) {
        if (entries != null) {
            lastAcknowledged = entity.lastCommand();
            entries.replaceAll(
                    entry -> entry.command.hasMove() && isAcknowledged(entry) ? withOutcome(entry, entity) : entry);
        }
    }

    void onClientMessages(List<ClientMessage> clientMessages) {
        List<Entry> kept = entries;
        if (kept != null) {
            clientMessages.stream()
                    .filter(clientMessage -> clientMessage.kind() == ClientMessage.Kind.VERDICT)
                    .flatMap(clientMessage -> clientMessage.notices().stream())
                    .filter(Wire.Notice::hasVerdict)
                    .forEach(notice -> kept.replaceAll(entry -> withOutcome(entry, notice.getVerdict())));
        }
    }

    /**
     * Returns the entries, and starts or prolongs the recording. A minor message gets a verdict only if it is refused
     * or replied to, so one that is acknowledged without a verdict counts as accepted.
     */
    List<Entry> read(MessageRegistry routes, long nowMs) {
        if (entries == null || nowMs > untilMs) {
            entries = new ArrayList<>();
        }
        untilMs = nowMs + KEPT_MS;
        return entries.stream()
                .map(entry -> isAcknowledged(entry)
                                && entry.command.hasSend()
                                && routes.isMinor(entry.command.getSend().getRoute())
                        ? entry.with(Outcome.ACCEPTED)
                        : entry)
                .toList();
    }

    private boolean isAcknowledged(Entry entry) {
        return entry.outcome == Outcome.PENDING && entry.command.getNumber() <= lastAcknowledged;
    }

    private static Entry withOutcome(Entry move, EntityState entity) {
        EntityState.Correction correction = entity.correction();
        long number = move.command.getNumber();
        if (correction != null && number == correction.command()) {
            return move.with(Outcome.REFUSED, correction.reason(), "");
        }
        boolean outdated =
                move.command.getMove().getEcho() != entity.verifierState().correction();
        return move.with(
                outdated && (correction == null || number > correction.command()) ? Outcome.VOID : Outcome.ACCEPTED);
    }

    private static Entry withOutcome(Entry entry, Wire.Verdict verdict) {
        return entry.command.getNumber() == verdict.getCommand()
                ? entry.with(
                        verdict.getRefusalValue() == 0 ? Outcome.ACCEPTED : Outcome.REFUSED,
                        verdict.getRefusal(),
                        verdict.getReason())
                : entry;
    }
}
