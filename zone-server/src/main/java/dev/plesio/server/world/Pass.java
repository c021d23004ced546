package dev.plesio.server.world;

import dev.plesio.server.mail.Packed;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Whom a connection has been let in as.
 *
 * @param login rises with world time, so of two logins the later is the higher. Zero until the client enters.
 * @param stay that of the {@link Reception} which the client carries on from; zero for a new login
 * @param lastNotice the number of the last letter that a resuming client has had
 * @param greeting what the login rule has for the player's rules
 * @param skippedLoginRule whether it is a resume for which the game's login rule has not run. That is enough for an
 *     avatar that is in the world, and not for loading one.
 */
public record Pass(
        long character,
        String name,
        long login,
        long stay,
        long lastNotice,
        @Nullable Packed greeting,
        boolean skippedLoginRule) {
    private static final int RANDOM_BITS = 20;

    /** This pass with the number of a new login, or with the last letter that a resuming client has had. */
    public Pass entering(long nowMs, long noticeHad, RandomGenerator random) {
        return isResume()
                ? new Pass(character, name, login, stay, noticeHad, greeting, skippedLoginRule)
                : new Pass(
                        character,
                        name,
                        nowMs << RANDOM_BITS | random.nextInt(1, 1 << RANDOM_BITS),
                        0,
                        0,
                        greeting,
                        false);
    }

    /** What is left of it once the client is in the world. */
    public Pass received(Reception reception) {
        return new Pass(character, name, login, reception.stay(), 0, null, skippedLoginRule);
    }

    public Pass skippingLoginRule() {
        return new Pass(character, name, login, stay, lastNotice, null, true);
    }

    /** This pass once the login rule has let it in, with what that has for the player's rules. */
    public Pass afterLoginRule(@Nullable Packed newGreeting) {
        return new Pass(character, name, login, stay, lastNotice, newGreeting, false);
    }

    public boolean isResume() {
        return stay != 0;
    }

    static long timeOf(long login) {
        return login >> RANDOM_BITS;
    }
}
