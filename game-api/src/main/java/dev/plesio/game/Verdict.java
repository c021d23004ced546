package dev.plesio.game;

import com.google.protobuf.Message;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule's decision on an action or a command. The rule's own changes are kept even if it refuses. Immutable. */
public final class Verdict {
    private static final Verdict ACCEPT = new Verdict(null, null, null, null, null, null);
    private static final Duration MAX_DEFERRAL = Duration.ofMinutes(1);

    private final @Nullable String refusal;
    private final @Nullable Message rewritten;
    private final @Nullable Message reply;
    private final @Nullable Duration deferral;
    private final @Nullable Transaction transaction;
    private final @Nullable Request request;

    /**
     * What {@link #ask} asks, and of whom.
     *
     * @param group null if an entity is asked
     */
    public record Request(long entity, Group.@Nullable Key group, Message message) {}

    private Verdict(
            @Nullable String refusal,
            @Nullable Message rewritten,
            @Nullable Message reply,
            @Nullable Duration deferral,
            @Nullable Transaction transaction,
            @Nullable Request request) {
        this.request = request;
        this.transaction = transaction;
        this.refusal = refusal;
        this.rewritten = rewritten;
        this.reply = reply;
        this.deferral = deferral;
    }

    /** Accepts the message, which then goes to the recipients of its route's scope. */
    public static Verdict accept() {
        return ACCEPT;
    }

    /** Accepts, but forwards this message instead of the original. It must be of the same type. */
    public static Verdict acceptAs(Message rewritten) {
        return new Verdict(null, rewritten, null, null, null, null);
    }

    /** Refuses the message. Only the sender is told, with the reason, and its client rolls back any prediction. */
    public static Verdict refuse(String reason) {
        return new Verdict(Objects.requireNonNull(reason), null, null, null, null, null);
    }

    /**
     * Postpones the decision until a later rule calls {@link Player#decide}. If none does within the limit, the action
     * is refused as {@code TIMED_OUT}.
     *
     * <p>The player's later moves and actions do not wait. So charge any cost before deferring, and refund it on a
     * refusal.
     *
     * @param limit up to a minute
     */
    public static Verdict defer(Duration limit) {
        if (limit.isNegative() || limit.compareTo(MAX_DEFERRAL) > 0) {
            throw new IllegalArgumentException("a verdict can be deferred for up to a minute, and not for " + limit);
        }
        return new Verdict(null, null, null, limit, null, null);
    }

    /**
     * Leaves the decision on an action to another entity's {@link Kind#onRequest} rule. That rule's verdict, with its
     * reply or its reason, becomes the action's. If the entity does not exist, the action is refused with the reason
     * {@code gone}, and if its kind has no rule for the request, with a reason that says so.
     * Otherwise this works as {@link #defer} does.
     */
    public static Verdict ask(long entity, Message request) {
        return new Verdict(null, null, null, MAX_DEFERRAL, null, new Request(entity, null, request));
    }

    public static Verdict ask(Entity entity, Message request) {
        return ask(entity.id(), request);
    }

    /** Like {@link #ask(long, Message)}, but asks a group, and creates the group if it does not exist. */
    public static Verdict ask(Group.Key group, Message request) {
        return new Verdict(null, null, null, MAX_DEFERRAL, null, new Request(0, group, request));
    }

    /** Returns this verdict with a {@code PRIVATE} message for the sender, which reads it from its {@code Action}. */
    public Verdict withReply(Message message) {
        if (deferral != null) {
            throw new IllegalStateException("a deferred verdict gets its reply when it is decided");
        }
        return new Verdict(refusal, rewritten, message, null, transaction, null);
    }

    /**
     * Starts a transaction, and accepts the action only once that has committed. Otherwise the action is refused with
     * the transaction's {@linkplain Answer#reason reason}, or as {@code TIMED_OUT} if the outcome is unknown. The
     * rule fails if it has also asked for a {@linkplain Subject#ride seat}.
     */
    public Verdict ifCommitted(Transaction condition) {
        if (refusal != null || deferral != null || transaction != null) {
            throw new IllegalStateException("only an acceptance can wait for a transaction, and only for one");
        }
        return new Verdict(null, rewritten, reply, null, condition, null);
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

    public Optional<Request> request() {
        return Optional.ofNullable(request);
    }

    public Optional<Transaction> transaction() {
        return Optional.ofNullable(transaction);
    }
}
