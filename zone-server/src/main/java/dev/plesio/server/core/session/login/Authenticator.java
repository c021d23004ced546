package dev.plesio.server.core.session.login;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.Limits;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Finds the character of a new connection. A login goes through its guest name or token, the game's login rule and the
 * database. A resume presents a ticket. No call blocks, and all loops of a node share one instance. Thread-safe.
 *
 * <p>A resume skips the login rule only if the rule's earlier decision still holds: the game's code and settings are
 * the same, and the avatar is still in the world.
 */
public final class Authenticator {
    static final String NO_GUESTS = "this server takes no guests: log in with a token";

    /** The result of authenticating a hello. */
    public sealed interface Outcome {}

    public record Admitted(LoginGrant grant, PendingLogin pendingLogin) implements Outcome {}

    public record Refused(Farewell reason, String detail) implements Outcome {}

    private final GameDefinition game;
    private final Credentials credentials;
    private final Store store;
    private final Predicate<Runnable> workers;
    private final RuleSandbox sandbox;
    private final ResumeTickets tickets;

    /**
     * Creates the authenticator of a node.
     *
     * @param rulesFingerprint identifies the game's code and settings
     * @param workers runs tasks that may block, and returns false if its queue is full
     */
    public Authenticator(
            WorldConfig config,
            String rulesFingerprint,
            Credentials credentials,
            Store store,
            Predicate<Runnable> workers,
            Counters counters) {
        this.game = config.game();
        this.credentials = credentials;
        this.store = store;
        this.workers = workers;
        this.sandbox = new RuleSandbox(game.log(), counters::count, config.tickMs());
        this.tickets = new ResumeTickets(store.secret(), game.manifest().version() + " " + rulesFingerprint);
    }

    /**
     * Authenticates a hello, and calls {@code then} once, on any thread. {@code random} is used only during this call.
     */
    public void admit(Wire.Hello hello, byte[] address, RandomGenerator random, long nowMs, Consumer<Outcome> then) {
        LoginSteps steps = steps(then);
        long newId = random.nextLong(1, 1L << 62);
        if (hello.getClientVersion().length() > Limits.NAME_CHARACTERS
                || hello.getPayload().size() > Limits.LOGIN_PAYLOAD_BYTES) {
            steps.refuse("a client's version has at most " + Limits.NAME_CHARACTERS + " characters, and its payload "
                    + Limits.LOGIN_PAYLOAD_BYTES + " bytes");
        } else if (hello.hasResume()) {
            resume(tickets.read(hello, PendingLogin.formatAddress(address)), then);
        } else {
            new NewLogin(hello, PendingLogin.formatAddress(address), newId, nowMs, steps).begin(credentials);
        }
    }

    /**
     * Runs the login rule for a resume, and reports the outcome as {@link #admit} does. A resume cannot change its
     * character, so it expires if the rule now chooses a different one.
     */
    public void rerunLoginRule(Admitted resumed, Consumer<Outcome> then) {
        LoginSteps steps = steps(then);
        LoginGrant grant = resumed.grant;
        steps.withCharacters(resumed.pendingLogin, known -> {
            if (!known.characters().contains(grant.name())) {
                steps.refuse(Farewell.FAREWELL_EXPIRED, "that character has been deleted");
                return;
            }
            steps.runLoginRule(known, (name, loginMessage) -> {
                if (Names.find(name, known.characters()).equals(Optional.of(grant.name()))) {
                    steps.admit(grant.afterLoginRule(loginMessage), resumed.pendingLogin);
                } else {
                    steps.refuse(Farewell.FAREWELL_EXPIRED, "the game's login rule now chooses another character");
                }
            });
        });
    }

    public ByteString ticketFor(LoginGrant grant, PendingLogin pendingLogin) {
        return tickets.issue(grant, pendingLogin);
    }

    private LoginSteps steps(Consumer<Outcome> then) {
        return new LoginSteps(game, store, workers, sandbox, then);
    }

    private void resume(Outcome reading, Consumer<Outcome> then) {
        if (!(reading instanceof Admitted ticket)) {
            then.accept(reading);
        } else if (ticket.pendingLogin.isGuest() && !credentials.admitsGuests()) {
            then.accept(new Refused(Farewell.FAREWELL_LOGIN_REFUSED, NO_GUESTS));
        } else if (game.loginRule().isEmpty()) {
            then.accept(new Admitted(ticket.grant.afterLoginRule(null), ticket.pendingLogin));
        } else if (ticket.grant.skippedLoginRule()) {
            then.accept(ticket);
        } else {
            rerunLoginRule(ticket, then);
        }
    }
}
