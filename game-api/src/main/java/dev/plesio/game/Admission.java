package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A login rule's answer. Immutable. */
public final class Admission {
    private final @Nullable String character;
    private final @Nullable String refusal;
    private final @Nullable Message message;

    private Admission(@Nullable String character, @Nullable String refusal, @Nullable Message message) {
        this.character = character;
        this.refusal = refusal;
        this.message = message;
    }

    /**
     * Lets the account in as its character of this name, which is made if it is new. Another account's character of
     * the same name is another character.
     *
     * @param character 1 to 64 characters, none of them a control character. A new name is refused if it has an
     *     invisible character or a space at either end. Two Unicode spellings of a name are one character.
     */
    public static Admission as(String character) {
        return new Admission(Objects.requireNonNull(character), null, null);
    }

    /** The client is told the reason. */
    public static Admission refuse(String reason) {
        return new Admission(null, Objects.requireNonNull(reason), null);
    }

    /** This admission with a message for the player's rules, such as its rights. Its rule runs after {@code onJoin}. */
    public Admission with(Message forPlayer) {
        return new Admission(character, refusal, forPlayer);
    }

    public Optional<String> character() {
        return Optional.ofNullable(character);
    }

    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    public Optional<Message> message() {
        return Optional.ofNullable(message);
    }
}
