package dev.plesio.server.core.player;

import dev.plesio.server.core.messages.EncodedMessage;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Whom a connection has been let in as.
 *
 * @param login rises with world time, so of two logins the later is the higher. Zero until the client enters.
 * @param streamId that of the {@link AttachResult} which the client carries on from; zero for a new login
 * @param lastNotice the number of the last letter that a resuming client has had
 * @param greeting what the login rule has for the player's rules
 * @param skippedLoginRule whether it is a resume for which the game's login rule has not run. That is enough for an
 *     avatar that is in the world, and not for loading one.
 */
public record LoginGrant(
        long character,
        String name,
        long login,
        long streamId,
        long lastNotice,
        @Nullable EncodedMessage greeting,
        boolean skippedLoginRule) {
    private static final int RANDOM_BITS = 20;

    /** This pass with the number of a new login, or with the last letter that a resuming client has had. */
    public LoginGrant entering(long nowMs, long noticeHad, RandomGenerator random) {
        return isResume()
                ? new LoginGrant(character, name, login, streamId, noticeHad, greeting, skippedLoginRule)
                : new LoginGrant(
                        character,
                        name,
                        nowMs << RANDOM_BITS | random.nextInt(1, 1 << RANDOM_BITS),
                        0,
                        0,
                        greeting,
                        false);
    }

    /** What is left of it once the client is in the world. */
    public LoginGrant received(AttachResult attachResult) {
        return new LoginGrant(character, name, login, attachResult.streamId(), 0, null, skippedLoginRule);
    }

    public LoginGrant skippingLoginRule() {
        return new LoginGrant(character, name, login, streamId, lastNotice, null, true);
    }

    /** This pass once the login rule has let it in, with what that has for the player's rules. */
    public LoginGrant afterLoginRule(@Nullable EncodedMessage newGreeting) {
        return new LoginGrant(character, name, login, streamId, lastNotice, newGreeting, false);
    }

    public boolean isResume() {
        return streamId != 0;
    }

    static long timeOf(long login) {
        return login >> RANDOM_BITS;
    }
}
