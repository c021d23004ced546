package dev.plesio.server.core.session;

import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's last commands, and what came of them. It is kept only while an operator reads it. */
public final class CommandTrace {
    private static final int ENTRIES = 64;
    private static final long KEPT_MS = 60_000;

    /** What has become of a command. */
    public enum Outcome {
        PENDING,
        ACCEPTED,
        REFUSED,
        VOID
    }

    /** The reason is a rule's own, or empty. */
    public record Entry(Wire.Command command, long timeMs, Outcome outcome, Refusal refusal, String reason) {
        Entry with(Outcome newFate, Refusal newRefusal, String newReason) {
            return new Entry(command, timeMs, newFate, newRefusal, newReason);
        }

        Entry with(Outcome newFate) {
            return with(newFate, refusal, reason);
        }
    }

    private @Nullable List<Entry> entries;
    private long untilMs;
    private long settled;

    void sent(Wire.Command command, long nowMs) {
        if (entries == null) {
            return;
        }
        if (nowMs > untilMs) {
            entries = null;
            return;
        }
        if (entries.size() == ENTRIES) {
            entries.remove(0);
        }
        entries.add(new Entry(command, nowMs, Outcome.PENDING, Refusal.REFUSAL_UNSPECIFIED, ""));
    }

    /** A move gets no verdict, so its fate is read off the avatar. */
    void settle(EntityState entity) {
        if (entries != null) {
            settled = entity.lastCommand();
            entries.replaceAll(entry -> entry.command.hasMove() && isSettled(entry) ? judged(entry, entity) : entry);
        }
    }

    void told(List<ClientMessage> clientMessages) {
        List<Entry> kept = entries;
        if (kept != null) {
            clientMessages.stream()
                    .filter(clientMessage -> clientMessage.kind() == ClientMessage.Kind.VERDICT)
                    .flatMap(clientMessage -> clientMessage.notices().stream())
                    .filter(Wire.Notice::hasVerdict)
                    .forEach(notice -> kept.replaceAll(entry -> judged(entry, notice.getVerdict())));
        }
    }

    /** A minor message gets a verdict only if it is refused or replied to. */
    List<Entry> read(MessageRegistry routes, long nowMs) {
        if (entries == null || nowMs > untilMs) {
            entries = new ArrayList<>();
        }
        untilMs = nowMs + KEPT_MS;
        return entries.stream()
                .map(entry -> isSettled(entry)
                                && entry.command.hasSend()
                                && routes.isMinor(entry.command.getSend().getRoute())
                        ? entry.with(Outcome.ACCEPTED)
                        : entry)
                .toList();
    }

    private boolean isSettled(Entry entry) {
        return entry.outcome == Outcome.PENDING && entry.command.getNumber() <= settled;
    }

    private static Entry judged(Entry move, EntityState entity) {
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

    private static Entry judged(Entry entry, Wire.Verdict verdict) {
        return entry.command.getNumber() == verdict.getCommand()
                ? entry.with(
                        verdict.getRefusalValue() == 0 ? Outcome.ACCEPTED : Outcome.REFUSED,
                        verdict.getRefusal(),
                        verdict.getReason())
                : entry;
    }
}
