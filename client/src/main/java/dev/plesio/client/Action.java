package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of the game's messages that this client has sent, and its outcome. It changes only inside {@link Client#update}.
 */
public final class Action {
    /** What is known of an action's outcome. */
    public enum Status {
        /** The server's verdict has not arrived. */
        PENDING,
        /** The server accepted it. A minor message starts in this status, and keeps it unless the server refuses. */
        ACCEPTED,
        REFUSED,
        /**
         * No verdict will arrive: the connection ended, or the server lost the verdict. The action took effect once or
         * not at all, and the avatar's state and holdings show which.
         */
        UNKNOWN
    }

    final Wire.Route route;

    private final Message message;
    private final boolean predicted;
    private Status status;
    private Wire.Verdict verdict = Wire.Verdict.getDefaultInstance();
    private @Nullable Playback playback;
    private Optional<Wire.Route> replyRoute = Optional.empty();

    Action(Wire.Route route, Message message, boolean predicted, long nowMs) {
        this.route = route;
        this.message = message;
        this.predicted = predicted;
        this.status = route.getImportant() ? Status.PENDING : Status.ACCEPTED;
        this.playback = predicted ? Playback.of(route, nowMs, nowMs) : null;
    }

    public Message message() {
        return message;
    }

    public boolean isImportant() {
        return route.getImportant();
    }

    /** Whether it began without waiting for a verdict. If it is then refused, the game must undo what it showed. */
    public boolean isPredicted() {
        return predicted;
    }

    public Status status() {
        return status;
    }

    /** The timing of its animation. Empty until it begins, and again once it is refused or unknown. */
    public Optional<Playback> playback() {
        return Optional.ofNullable(playback);
    }

    public Optional<Refusal> refusal() {
        return status == Status.REFUSED ? Optional.of(verdict.getRefusal()) : Optional.empty();
    }

    /** The reason that the game's rule gave for a refusal. Otherwise empty. */
    public String reason() {
        return verdict.getReason();
    }

    /** The rule's reply, if it gave one of this type. A reply is not passed to any handler. */
    public <M extends Message> Optional<M> reply(Class<M> type) {
        return replyRoute
                .filter(known -> known.getName().equals(Prototypes.nameOf(type)))
                .flatMap(known -> Prototypes.parse(type, verdict.getReply().getPayload()));
    }

    @Override
    public String toString() {
        return route.getName() + " " + status
                + refusal().map(why -> " " + why + " " + reason()).orElse("").stripTrailing();
    }

    void giveUp() {
        status = Status.UNKNOWN;
        playback = null;
    }

    void decide(Wire.Verdict given, MessageRegistry registry, long nowMs) {
        verdict = given;
        replyRoute = registry.route(given.getReply().getRoute());
        if (given.getRefusalValue() != 0) {
            status = Status.REFUSED;
            playback = null;
        } else {
            status = Status.ACCEPTED;
            playback = predicted ? playback : Playback.of(route, given.getTimeMs(), nowMs);
        }
    }
}
