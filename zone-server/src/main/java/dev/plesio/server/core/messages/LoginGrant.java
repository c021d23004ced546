package dev.plesio.server.core.messages;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The result of authentication: the character that a connection may play.
 *
 * @param login the login's number. It rises with world time, so the later of two logins is the higher. Zero until the
 *     client enters.
 * @param streamId the {@linkplain AttachResult#streamId stream} that the client resumes; zero for a new login
 * @param lastNotice the sequence number of the last message that the client has received; read only for a resume
 * @param loginMessage what the login rule passes on to the player's rules
 * @param skippedLoginRule whether it is a resume for which the game's login rule has not run. Such a grant can take
 *     over an avatar that is in the world, but cannot load one from its save.
 */
public record LoginGrant(
        long character,
        String name,
        long login,
        long streamId,
        long lastNotice,
        @Nullable EncodedMessage loginMessage,
        boolean skippedLoginRule) {
    private static final int RANDOM_BITS = 20;

    /** This grant with the number of a new login, or with the last message that a resuming client has received. */
    public LoginGrant forEnter(long nowMs, long lastReceived, RandomGenerator random) {
        long number = isResume() ? login : nowMs << RANDOM_BITS | random.nextInt(1, 1 << RANDOM_BITS);
        return new LoginGrant(character, name, number, streamId, lastReceived, loginMessage, skippedLoginRule);
    }

    /** The grant for a client that has entered: it names the stream, and drops what only entering needs. */
    public LoginGrant afterAttach(AttachResult attachResult) {
        return new LoginGrant(character, name, login, attachResult.streamId(), 0, null, skippedLoginRule);
    }

    /** This grant once the login rule has accepted it. */
    public LoginGrant afterLoginRule(@Nullable EncodedMessage newLoginMessage) {
        return new LoginGrant(character, name, login, streamId, lastNotice, newLoginMessage, false);
    }

    public boolean isResume() {
        return streamId != 0;
    }

    public static long timeOf(long login) {
        return login >> RANDOM_BITS;
    }
}
