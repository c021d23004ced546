package dev.plesio.game;

import com.google.protobuf.Message;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule's answer to a message. What the rule has changed is kept either way. Immutable. */
public final class Verdict {
    private static final Verdict ACCEPT = new Verdict(null, null, null, null, null);
    private static final Duration MAX_DEFERRAL = Duration.ofMinutes(1);

    private final @Nullable String refusal;
    private final @Nullable Message rewritten;
    private final @Nullable Message reply;
    private final @Nullable Duration deferral;
    private final @Nullable Transaction transaction;

    private Verdict(
            @Nullable String refusal,
            @Nullable Message rewritten,
            @Nullable Message reply,
            @Nullable Duration deferral,
            @Nullable Transaction transaction) {
        this.transaction = transaction;
        this.refusal = refusal;
        this.rewritten = rewritten;
        this.reply = reply;
        this.deferral = deferral;
    }

    public static Verdict accept() {
        return ACCEPT;
    }

    /** Accepts, and passes on this message of the same type in place of the one that was sent. */
    public static Verdict acceptAs(Message rewritten) {
        return new Verdict(null, rewritten, null, null, null);
    }

    /** Nobody else hears of the message. Its sender is told the reason, and undoes what it had predicted. */
    public static Verdict refuse(String reason) {
        return new Verdict(Objects.requireNonNull(reason), null, null, null, null);
    }

    /**
     * Leaves the verdict to {@link Player#decide}. If that is not called within the limit, the action is refused as
     * timed out. The player's later moves and actions do not wait for it.
     *
     * @param limit up to a minute
     */
    public static Verdict defer(Duration limit) {
        if (limit.isNegative() || limit.compareTo(MAX_DEFERRAL) > 0) {
            throw new IllegalArgumentException("a verdict can be deferred for up to a minute, and not for " + limit);
        }
        return new Verdict(null, null, null, limit, null);
    }

    /** This verdict with a private message for the sender. */
    public Verdict withReply(Message message) {
        if (deferral != null) {
            throw new IllegalStateException("a deferred verdict gets its reply when it is decided");
        }
        return new Verdict(refusal, rewritten, message, null, transaction);
    }

    /**
     * Starts a transaction, and gives this acceptance once that has committed. Otherwise the action is refused with the
     * {@linkplain Answer#reason reason}, or as timed out if the outcome is unknown.
     */
    public Verdict ifCommitted(Transaction condition) {
        if (refusal != null || deferral != null || transaction != null) {
            throw new IllegalStateException("only an acceptance can wait for a transaction, and only for one");
        }
        return new Verdict(null, rewritten, reply, null, condition);
    }

    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    public Optional<Message> rewritten() {
        return Optional.ofNullable(rewritten);
    }

    public Optional<Message> reply() {
        return Optional.ofNullable(reply);
    }

    public Optional<Duration> deferral() {
        return Optional.ofNullable(deferral);
    }

    public Optional<Transaction> transaction() {
        return Optional.ofNullable(transaction);
    }
}
