package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The result of a {@linkplain Rules#onLogin login rule}: the character to play, or a refusal. Immutable. */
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
     * Accepts the login as the account's character of this name, and creates that character if it does not exist. Names
     * are unique only within an account.
     *
     * @param character 1 to 64 characters, without control characters. A new name is refused if it contains an
     *     invisible character, or starts or ends with a space. Equivalent Unicode spellings name the same character.
     */
    public static Admission as(String character) {
        return new Admission(Objects.requireNonNull(character), null, null);
    }

    /** Refuses the login. The client receives the reason. */
    public static Admission refuse(String reason) {
        return new Admission(null, Objects.requireNonNull(reason), null);
    }

    /**
     * Returns this admission with a message for the player, such as its access rights. The player's {@link Kind#on}
     * rule for that message runs after {@link Rules#onJoin}, before anyone sees the player. If that rule throws, the
     * login is refused.
     */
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
