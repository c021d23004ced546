package dev.plesio.server.connection;

import com.google.protobuf.ByteString;
import dev.plesio.game.Admission;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Guard;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Pass;
import dev.plesio.server.world.WorldRules;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides who a new connection is: by its ticket; or by its name or token, the game's login rule, and the store. None
 * of that holds up the caller. One serves a whole node, and any thread may call it.
 */
public final class Porter {
    private static final int MAX_REASON_CHARACTERS = 256;

    /** What has come of a hello. */
    sealed interface Outcome {}

    record Admitted(Pass pass) implements Outcome {}

    record Refused(Farewell reason, String detail) implements Outcome {}

    private final Gameplay game;
    private final Credentials credentials;
    private final Store store;
    private final Predicate<Runnable> workers;
    private final Guard guard;
    private final Tickets tickets;

    /** The workers run what may block, and say false if too much is waiting. */
    public Porter(
            WorldRules rules, Credentials credentials, Store store, Predicate<Runnable> workers, Counters counters) {
        this.game = rules.game();
        this.credentials = credentials;
        this.store = store;
        this.workers = workers;
        this.guard = new Guard(game.log(), counters::count, rules.tickMs());
        this.tickets = new Tickets(store.secret());
    }

    /** Gives the outcome once, on any thread. {@code random} is used only during the call. */
    void admit(Wire.Hello hello, byte[] address, RandomGenerator random, long nowMs, Consumer<Outcome> then) {
        new Application(hello, Applicant.write(address), random.nextLong(1, 1L << 62), nowMs, then).begin();
    }

    ByteString ticketFor(Pass pass) {
        return tickets.issue(pass);
    }

    /** One hello, on its way through the steps. */
    private final class Application {
        private final Wire.Hello hello;
        private final String address;
        private final long newId;
        private final long timeMs;
        private final Consumer<Outcome> then;

        Application(Wire.Hello hello, String address, long newId, long timeMs, Consumer<Outcome> then) {
            this.hello = hello;
            this.address = address;
            this.newId = newId;
            this.timeMs = timeMs;
            this.then = then;
        }

        void begin() {
            if (hello.hasResume()) {
                tickets.read(hello.getResume())
                        .ifPresentOrElse(
                                pass -> then.accept(new Admitted(pass)),
                                () -> refuse("this cluster has not issued that ticket"));
            } else if (hello.getClientVersion().length() > Limits.NAME_CHARACTERS
                    || hello.getPayload().size() > Limits.LOGIN_PAYLOAD_BYTES) {
                refuse("a client's version has at most " + Limits.NAME_CHARACTERS + " characters, and its payload "
                        + Limits.LOGIN_PAYLOAD_BYTES + " bytes");
            } else if (hello.getTokenBytes().size() > Limits.TOKEN_BYTES) {
                refuse("a token has at most " + Limits.TOKEN_BYTES + " bytes");
            } else if (hello.hasToken()) {
                work(this::checkToken);
            } else if (!credentials.admitsGuests()) {
                refuse("this server takes no guests: log in with a token");
            } else if (!Names.isName(hello.getGuestName(), Limits.NAME_CHARACTERS)) {
                refuse("a guest's name has " + Names.rule(Limits.NAME_CHARACTERS));
            } else {
                choose(new Applicant(hello.getGuestName(), true, Map.of(), hello, address, List.of()));
            }
        }

        private void checkToken() {
            Credentials.Finding finding = credentials.check(hello.getToken());
            if (finding instanceof Credentials.Invalid invalid) {
                refuse(invalid.cause());
            } else if (finding instanceof Credentials.Unverifiable unverifiable) {
                putOff(unverifiable.cause());
            } else if (finding instanceof Credentials.Valid valid
                    && Names.isName(valid.subject(), Limits.SUBJECT_CHARACTERS)) {
                choose(new Applicant(valid.subject(), false, valid.claims(), hello, address, List.of()));
            } else {
                refuse("a token's subject has " + Names.rule(Limits.SUBJECT_CHARACTERS));
            }
        }

        private void choose(Applicant applicant) {
            game.loginRule()
                    .ifPresentOrElse(
                            rule -> ask(
                                    new Request.ListCharacters(applicant.key()),
                                    Result.Characters.class,
                                    known -> work(() -> consult(rule, applicant.with(known.names())))),
                            () -> identify(applicant, applicant.account(), null));
        }

        private void consult(Rules.LoginRule rule, Applicant applicant) {
            Runnable next = guard.runUntimed("onLogin", () -> nextStep(applicant, rule.admit(applicant)));
            if (next == null) {
                refuse("the game's login rule has failed");
            } else {
                next.run();
            }
        }

        /** The name is often a player's own choice, so a bad one is no fault of the rule's. */
        private Runnable nextStep(Applicant applicant, Admission admission) {
            if (admission.refusal().isPresent()) {
                String reason = admission.refusal().get();
                return () -> refuse(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS)));
            }
            String name = admission.character().orElseThrow();
            Packed greeting = admission.message().map(game::forRule).orElse(null);
            return Names.isName(name, Limits.NAME_CHARACTERS) || name.equals(applicant.account())
                    ? () -> identify(applicant, name, greeting)
                    : () -> refuse("a character's name has " + Names.rule(Limits.NAME_CHARACTERS));
        }

        private void identify(Applicant applicant, String name, @Nullable Packed greeting) {
            long id = applicant.isGuest() && name.equals(applicant.account()) ? Guests.idOf(name) : newId;
            ask(
                    new Request.Identify(applicant.key(), name, id, timeMs),
                    Result.Identified.class,
                    known -> then.accept(new Admitted(new Pass(known.character(), name, 0, 0, 0, greeting))));
        }

        private <R extends Result> void ask(Request request, Class<R> expected, Consumer<R> next) {
            store.submit(request, result -> {
                if (expected.isInstance(result)) {
                    next.accept(expected.cast(result));
                } else if (result instanceof Result.Banned ban) {
                    then.accept(new Refused(Farewell.FAREWELL_BANNED, ban.reason()));
                } else {
                    putOff("the store does not answer");
                }
            });
        }

        private void work(Runnable task) {
            if (!workers.test(task)) {
                putOff("too many logins are waiting");
            }
        }

        private void refuse(String detail) {
            then.accept(new Refused(Farewell.FAREWELL_LOGIN_REFUSED, detail));
        }

        private void putOff(String detail) {
            then.accept(new Refused(Farewell.FAREWELL_UNAVAILABLE, detail));
        }
    }
}
