package dev.plesio.server.connection;

import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.world.Avatar;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's last commands, and what came of them. It is kept only while an operator reads it. */
public final class Logbook {
    private static final int ENTRIES = 64;
    private static final long KEPT_MS = 60_000;

    /** What has become of a command. */
    public enum Fate {
        PENDING,
        ACCEPTED,
        REFUSED,
        VOID
    }

    /** The reason is a rule's own, or empty. */
    public record Entry(Wire.Command command, long timeMs, Fate fate, Refusal refusal, String reason) {
        Entry with(Fate newFate, Refusal newRefusal, String newReason) {
            return new Entry(command, timeMs, newFate, newRefusal, newReason);
        }

        Entry with(Fate newFate) {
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
        entries.add(new Entry(command, nowMs, Fate.PENDING, Refusal.REFUSAL_UNSPECIFIED, ""));
    }

    /** A move gets no verdict, so its fate is read off the avatar. */
    void settle(Avatar avatar) {
        if (entries != null) {
            settled = avatar.lastCommand();
            entries.replaceAll(entry -> entry.command.hasMove() && isSettled(entry) ? judged(entry, avatar) : entry);
        }
    }

    void told(List<Letter> letters) {
        List<Entry> kept = entries;
        if (kept != null) {
            letters.stream()
                    .filter(letter -> letter.kind() == Letter.Kind.VERDICT)
                    .flatMap(letter -> letter.notices().stream())
                    .filter(Wire.Notice::hasVerdict)
                    .forEach(notice -> kept.replaceAll(entry -> judged(entry, notice.getVerdict())));
        }
    }

    /** A minor message gets a verdict only if it is refused or replied to. */
    List<Entry> read(Catalogue routes, long nowMs) {
        if (entries == null || nowMs > untilMs) {
            entries = new ArrayList<>();
        }
        untilMs = nowMs + KEPT_MS;
        return entries.stream()
                .map(entry -> isSettled(entry)
                                && entry.command.hasSend()
                                && routes.isMinor(entry.command.getSend().getRoute())
                        ? entry.with(Fate.ACCEPTED)
                        : entry)
                .toList();
    }

    private boolean isSettled(Entry entry) {
        return entry.fate == Fate.PENDING && entry.command.getNumber() <= settled;
    }

    private static Entry judged(Entry move, Avatar avatar) {
        Avatar.Pullback pullback = avatar.pullback();
        long number = move.command.getNumber();
        if (pullback != null && number == pullback.command()) {
            return move.with(Fate.REFUSED, pullback.reason(), "");
        }
        boolean outdated = move.command.getMove().getEcho() != avatar.verified().correction();
        return move.with(outdated && (pullback == null || number > pullback.command()) ? Fate.VOID : Fate.ACCEPTED);
    }

    private static Entry judged(Entry entry, Wire.Verdict verdict) {
        return entry.command.getNumber() == verdict.getCommand()
                ? entry.with(
                        verdict.getRefusalValue() == 0 ? Fate.ACCEPTED : Fate.REFUSED,
                        verdict.getRefusal(),
                        verdict.getReason())
                : entry;
    }
}
