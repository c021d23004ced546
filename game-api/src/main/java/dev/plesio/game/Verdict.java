package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule's answer to a message. What the rule has changed is kept either way. Immutable. */
public final class Verdict {
    private static final Verdict ACCEPT = new Verdict(null, null, null);

    private final @Nullable String refusal;
    private final @Nullable Message rewritten;
    private final @Nullable Message reply;

    private Verdict(@Nullable String refusal, @Nullable Message rewritten, @Nullable Message reply) {
        this.refusal = refusal;
        this.rewritten = rewritten;
        this.reply = reply;
    }

    public static Verdict accept() {
        return ACCEPT;
    }

    /** Accepts, and passes on this message of the same type in place of the one that was sent. */
    public static Verdict acceptAs(Message rewritten) {
        return new Verdict(null, rewritten, null);
    }

    /** Nobody else hears of the message. Its sender is told the reason, and undoes what it had predicted. */
    public static Verdict refuse(String reason) {
        return new Verdict(Objects.requireNonNull(reason), null, null);
    }

    /** This verdict with a private message for the sender. */
    public Verdict withReply(Message message) {
        return new Verdict(refusal, rewritten, message);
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
}
