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
 * Decides who a new connection is: by its name or token, the game's login rule, and the store; or by its ticket. None
 * of that holds up the caller. One serves a whole node, and any thread may call it.
 *
 * <p>A resume skips the login rule only while nothing that the rule has decided can have changed or been lost: under
 * the same rules, and for an avatar that is still in the world.
 */
public final class Porter {
    private static final int MAX_REASON_CHARACTERS = 256;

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
        Steps steps = new Steps(then);
        long newId = random.nextLong(1, 1L << 62);
        if (hello.getClientVersion().length() > Limits.NAME_CHARACTERS
                || hello.getPayload().size() > Limits.LOGIN_PAYLOAD_BYTES) {
            steps.refuse("a client's version has at most " + Limits.NAME_CHARACTERS + " characters, and its payload "
                    + Limits.LOGIN_PAYLOAD_BYTES + " bytes");
        } else if (hello.hasResume()) {
            resume(tickets.read(hello, Applicant.write(address)), steps);
        } else {
            new NewLogin(hello, Applicant.write(address), newId, nowMs, steps).begin();
        }
    }

    /** Runs the login rule for a resume that has skipped it. Gives the outcome as {@link #admit} does. */
    void readmit(Admitted resumed, Consumer<Outcome> then) {
        readmit(game.loginRule().orElseThrow(), resumed.pass, resumed.applicant, new Steps(then));
    }

    ByteString ticketFor(Pass pass, Applicant applicant) {
        return tickets.issue(pass, applicant);
    }

    private void resume(Tickets.Reading reading, Steps steps) {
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
    private void readmit(Rules.LoginRule rule, Pass pass, Applicant applicant, Steps steps) {
        steps.withCharacters(applicant, known -> {
            if (!known.characters().contains(pass.name())) {
                steps.expire("that character has been deleted");
                return;
            }
            steps.consult(rule, known, (name, greeting) -> {
                if (name.equals(pass.name())) {
                    steps.admit(pass.afterLoginRule(greeting), applicant);
                } else {
                    steps.expire("the game's login rule now chooses another character");
                }
            });
        });
    }

    /** A hello with a name or a token, on its way through the steps. */
    private final class NewLogin {
        private final Wire.Hello hello;
        private final String address;
        private final long newId;
        private final long timeMs;
        private final Steps steps;

        NewLogin(Wire.Hello hello, String address, long newId, long timeMs, Steps steps) {
            this.hello = hello;
            this.address = address;
            this.newId = newId;
            this.timeMs = timeMs;
            this.steps = steps;
        }

        void begin() {
            if (hello.getTokenBytes().size() > Limits.TOKEN_BYTES) {
                steps.refuse("a token has at most " + Limits.TOKEN_BYTES + " bytes");
            } else if (hello.hasToken()) {
                steps.work(this::checkToken);
            } else if (!credentials.admitsGuests()) {
                steps.refuseGuest();
            } else if (!Names.isName(hello.getGuestName(), Limits.NAME_CHARACTERS)) {
                steps.refuse("a guest's name has " + Names.rule(Limits.NAME_CHARACTERS));
            } else {
                choose(applicant(hello.getGuestName(), true, Map.of()));
            }
        }

        private void checkToken() {
            Credentials.Finding finding = credentials.check(hello.getToken());
            if (finding instanceof Credentials.Invalid invalid) {
                steps.refuse(invalid.cause());
            } else if (finding instanceof Credentials.Unverifiable unverifiable) {
                steps.putOff(unverifiable.cause());
            } else if (finding instanceof Credentials.Valid valid
                    && Names.isName(valid.subject(), Limits.SUBJECT_CHARACTERS)) {
                choose(applicant(valid.subject(), false, valid.claims()));
            } else {
                steps.refuse("a token's subject has " + Names.rule(Limits.SUBJECT_CHARACTERS));
            }
        }

        private Applicant applicant(String account, boolean isGuest, Map<String, Object> claims) {
            return new Applicant(
                    account, isGuest, claims, hello.getClientVersion(), hello.getPayload(), address, List.of(), false);
        }

        private void choose(Applicant applicant) {
            game.loginRule()
                    .ifPresentOrElse(
                            rule -> steps.withCharacters(
                                    applicant,
                                    known -> steps.consult(
                                            rule, known, (name, greeting) -> checkCharacter(known, name, greeting))),
                            () -> identify(applicant, applicant.account(), null));
        }

        /** The name is often a player's own choice, so a bad one is no fault of the rule's. */
        private void checkCharacter(Applicant applicant, String name, @Nullable Packed greeting) {
            if (Names.isName(name, Limits.NAME_CHARACTERS) || name.equals(applicant.account())) {
                identify(applicant, name, greeting);
            } else {
                steps.refuse("a character's name has " + Names.rule(Limits.NAME_CHARACTERS));
            }
        }

        private void identify(Applicant applicant, String name, @Nullable Packed greeting) {
            long id = applicant.isGuest() && name.equals(applicant.account()) ? Guests.idOf(name) : newId;
            steps.ask(
                    new Request.Identify(applicant.key(), name, id, timeMs),
                    Result.Identified.class,
                    known -> steps.admit(new Pass(known.character(), name, 0, 0, 0, greeting, false), applicant));
        }
    }

    /** Takes the character that the login rule has chosen. */
    private interface Choice {
        void accept(String name, @Nullable Packed greeting);
    }

    /** What a login and a resume have in common. A step that fails gives the outcome, and nothing follows it. */
    private final class Steps {
        private final Consumer<Outcome> then;

        Steps(Consumer<Outcome> then) {
            this.then = then;
        }

        void withCharacters(Applicant applicant, Consumer<Applicant> next) {
            ask(
                    new Request.ListCharacters(applicant.key()),
                    Result.Characters.class,
                    known -> next.accept(applicant.with(known.names())));
        }

        void consult(Rules.LoginRule rule, Applicant applicant, Choice chosen) {
            work(() -> {
                Runnable next = guard.runRequest(
                        "onLogin", "the account " + applicant.key(), () -> nextStep(rule.admit(applicant), chosen));
                if (next == null) {
                    refuse("the game's login rule has failed");
                } else {
                    next.run();
                }
            });
        }

        private Runnable nextStep(Admission admission, Choice chosen) {
            if (admission.refusal().isPresent()) {
                String reason = admission.refusal().get();
                return () -> refuse(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS)));
            }
            String name = admission.character().orElseThrow();
            Packed greeting = admission.message().map(game::forRule).orElse(null);
            return () -> chosen.accept(name, greeting);
        }

        <R extends Result> void ask(Request request, Class<R> expected, Consumer<R> next) {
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

        void work(Runnable task) {
            if (!workers.test(task)) {
                putOff("too many logins are waiting");
            }
        }

        void admit(Pass pass, Applicant applicant) {
            then.accept(new Admitted(pass, applicant));
        }

        void refuse(String detail) {
            then.accept(new Refused(Farewell.FAREWELL_LOGIN_REFUSED, detail));
        }

        void refuseGuest() {
            refuse("this server takes no guests: log in with a token");
        }

        void expire(String detail) {
            then.accept(new Refused(Farewell.FAREWELL_EXPIRED, detail));
        }

        void putOff(String detail) {
            then.accept(new Refused(Farewell.FAREWELL_UNAVAILABLE, detail));
        }
    }
}
