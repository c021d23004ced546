package dev.plesio.server.connection;

import com.google.protobuf.ByteString;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Guard;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Pass;
import dev.plesio.server.world.WorldRules;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Decides who a new connection is: by its name or token, the game's login rule, and the store; or by its ticket. None
 * of that holds up the caller. One serves a whole node, and any thread may call it.
 *
 * <p>A resume skips the login rule only while nothing that the rule has decided can have changed or been lost: under
 * the same rules, and for an avatar that is still in the world.
 */
public final class Porter {
    /** What has come of a hello. */
    sealed interface Outcome {}

    record Admitted(Pass pass, Applicant applicant) implements Outcome {}

    record Refused(Farewell reason, String detail) implements Outcome {}

    private final Gameplay game;
    private final Credentials credentials;
    private final Store store;
    private final Predicate<Runnable> workers;
    private final Guard guard;
    private final Tickets tickets;

    /** For nodes that cannot differ in the game's code or settings. */
    public Porter(
            WorldRules rules, Credentials credentials, Store store, Predicate<Runnable> workers, Counters counters) {
        this(rules, "", credentials, store, workers, counters);
    }

    /**
     * The workers run what may block, and say false if too much is waiting.
     *
     * @param rulesFingerprint of the game's code and settings
     */
    public Porter(
            WorldRules rules,
            String rulesFingerprint,
            Credentials credentials,
            Store store,
            Predicate<Runnable> workers,
            Counters counters) {
        this.game = rules.game();
        this.credentials = credentials;
        this.store = store;
        this.workers = workers;
        this.guard = new Guard(game.log(), counters::count, rules.tickMs());
        this.tickets = new Tickets(store.secret(), game.edition().version() + " " + rulesFingerprint);
    }

    /** Gives the outcome once, on any thread. {@code random} is used only during the call. */
    void admit(Wire.Hello hello, byte[] address, RandomGenerator random, long nowMs, Consumer<Outcome> then) {
        LoginSteps steps = steps(then);
        long newId = random.nextLong(1, 1L << 62);
        if (hello.getClientVersion().length() > Limits.NAME_CHARACTERS
                || hello.getPayload().size() > Limits.LOGIN_PAYLOAD_BYTES) {
            steps.refuse("a client's version has at most " + Limits.NAME_CHARACTERS + " characters, and its payload "
                    + Limits.LOGIN_PAYLOAD_BYTES + " bytes");
        } else if (hello.hasResume()) {
            resume(tickets.read(hello, Applicant.write(address)), steps);
        } else {
            new NewLogin(hello, Applicant.write(address), newId, nowMs, steps).begin(credentials);
        }
    }

    /** Runs the login rule for a resume that has skipped it. Gives the outcome as {@link #admit} does. */
    void readmit(Admitted resumed, Consumer<Outcome> then) {
        readmit(game.loginRule().orElseThrow(), resumed.pass, resumed.applicant, steps(then));
    }

    ByteString ticketFor(Pass pass, Applicant applicant) {
        return tickets.issue(pass, applicant);
    }

    private LoginSteps steps(Consumer<Outcome> then) {
        return new LoginSteps(game, store, workers, guard, then);
    }

    private void resume(Tickets.Reading reading, LoginSteps steps) {
        if (reading == Tickets.Invalid.OTHER_FORMAT) {
            steps.expire("that ticket is from another release of the server");
        } else if (!(reading instanceof Tickets.Valid ticket)) {
            steps.refuse("this cluster has not issued that ticket");
        } else if (ticket.applicant().isGuest() && !credentials.admitsGuests()) {
            steps.refuseGuest();
        } else if (game.loginRule().isEmpty()) {
            steps.admit(ticket.pass(), ticket.applicant());
        } else if (ticket.sameTerms()) {
            steps.admit(ticket.pass().skippingLoginRule(), ticket.applicant());
        } else {
            readmit(game.loginRule().get(), ticket.pass(), ticket.applicant(), steps);
        }
    }

    /** A login cannot change its character, and what the rule gives to another is not for this one. */
    private void readmit(Rules.LoginRule rule, Pass pass, Applicant applicant, LoginSteps steps) {
        steps.withCharacters(applicant, known -> {
            if (!known.characters().contains(pass.name())) {
                steps.expire("that character has been deleted");
                return;
            }
            steps.consult(rule, known, (name, greeting) -> {
                if (Names.find(name, known.characters()).equals(Optional.of(pass.name()))) {
                    steps.admit(pass.afterLoginRule(greeting), applicant);
                } else {
                    steps.expire("the game's login rule now chooses another character");
                }
            });
        });
    }
}
