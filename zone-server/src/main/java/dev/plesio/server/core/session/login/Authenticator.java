package dev.plesio.server.core.session.login;

import com.google.protobuf.ByteString;
import dev.plesio.game.Admission;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the character of a new connection. A login goes through its guest name or token, the game's login rule and the
 * database. A resume presents a ticket. No call blocks, and all loops of a node share one instance. Thread-safe.
 *
 * <p>A resume skips the login rule only if the rule's earlier decision still holds: the game's code and settings are
 * the same, and the avatar is still in the world.
 */
public final class Authenticator {
    private static final int MAX_REASON_CHARACTERS = 256;
    private static final String NO_GUESTS = "this server takes no guests: log in with a token";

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
        Attempt attempt = new Attempt(random.nextLong(1, 1L << 62), nowMs, then);
        attempt.begin(hello, PendingLogin.formatAddress(address));
    }

    /**
     * Runs the login rule for a resume, and reports the outcome as {@link #admit} does. A resume cannot change its
     * character, so it expires if the rule now chooses a different one.
     */
    public void rerunLoginRule(Admitted resumed, Consumer<Outcome> then) {
        new Attempt(0, 0, then).rerunLoginRule(resumed);
    }

    public ByteString ticketFor(LoginGrant grant, PendingLogin pendingLogin) {
        return tickets.issue(grant, pendingLogin);
    }

    /**
     * The asynchronous steps of one hello. A step that fails reports the outcome, and skips its continuation. A stored
     * name keeps its spelling, and only a new name is checked for {@linkplain Names#flaw flaws}.
     */
    private final class Attempt {
        private final long newId;
        private final long timeMs;
        private final Consumer<Outcome> then;

        /** The id and the time are for a character that has to be created, which a resume never does. */
        Attempt(long newId, long timeMs, Consumer<Outcome> then) {
            this.newId = newId;
            this.timeMs = timeMs;
            this.then = then;
        }

        void begin(Wire.Hello hello, String address) {
            if (hello.getClientVersion().length() > Limits.NAME_CHARACTERS
                    || hello.getPayload().size() > Limits.LOGIN_PAYLOAD_BYTES) {
                refuse("a client's version has at most " + Limits.NAME_CHARACTERS + " characters, and its payload "
                        + Limits.LOGIN_PAYLOAD_BYTES + " bytes");
            } else if (hello.hasResume()) {
                resume(tickets.read(hello, address));
            } else if (hello.getTokenBytes().size() > Limits.TOKEN_BYTES) {
                refuse("a token has at most " + Limits.TOKEN_BYTES + " bytes");
            } else if (hello.hasToken()) {
                runOnWorker(() -> checkToken(hello, address));
            } else if (!credentials.admitsGuests()) {
                refuse(NO_GUESTS);
            } else if (!Names.spellsName(hello.getGuestName(), Limits.NAME_CHARACTERS)) {
                refuse("a guest's name has " + Names.rule(Limits.NAME_CHARACTERS));
            } else {
                findAccount(PendingLogin.of(hello.getGuestName(), true, Map.of(), hello, address));
            }
        }

        private void resume(Outcome reading) {
            if (!(reading instanceof Admitted ticket)) {
                then.accept(reading);
            } else if (ticket.pendingLogin.isGuest() && !credentials.admitsGuests()) {
                refuse(NO_GUESTS);
            } else if (game.loginRule().isEmpty()) {
                then.accept(new Admitted(ticket.grant.afterLoginRule(null), ticket.pendingLogin));
            } else if (ticket.grant.skippedLoginRule()) {
                then.accept(ticket);
            } else {
                rerunLoginRule(ticket);
            }
        }

        void rerunLoginRule(Admitted resumed) {
            PendingLogin login = resumed.pendingLogin;
            query(new Request.ListCharacters(login.key()), Result.Characters.class, stored -> {
                if (!login.key().equals(stored.account()) || !stored.names().contains(resumed.grant.name())) {
                    refuse(Farewell.FAREWELL_EXPIRED, "that character has been deleted");
                    return;
                }
                runLoginRule(login.with(login.key(), stored.names()), (name, message) -> {
                    if (Names.find(name, stored.names()).equals(Optional.of(resumed.grant.name()))) {
                        then.accept(new Admitted(resumed.grant.afterLoginRule(message), login));
                    } else {
                        refuse(Farewell.FAREWELL_EXPIRED, "the game's login rule now chooses another character");
                    }
                });
            });
        }

        private void checkToken(Wire.Hello hello, String address) {
            Credentials.Finding finding = credentials.check(hello.getToken());
            if (finding instanceof Credentials.Invalid invalid) {
                refuse(invalid.cause());
            } else if (finding instanceof Credentials.Unverifiable unverifiable) {
                refuse(Farewell.FAREWELL_UNAVAILABLE, unverifiable.cause());
            } else if (finding instanceof Credentials.Valid valid
                    && Names.isName(valid.subject(), Limits.SUBJECT_CHARACTERS)) {
                findAccount(PendingLogin.of(valid.subject(), false, valid.claims(), hello, address));
            } else {
                refuse("a token's subject has " + Names.rule(Limits.SUBJECT_CHARACTERS));
            }
        }

        /**
         * Any spelling of a guest's name finds its account. A token's subject is never normalised: if the issuer gave
         * two spellings to two people, one would get the other's account.
         */
        private void findAccount(PendingLogin given) {
            boolean guest = given.isGuest();
            PendingLogin asNew = guest ? given.with(Names.normal(given.key()), List.of()) : given;
            Optional<String> flaw = guest
                    ? Names.flaw("a guest's name", asNew.account(), Limits.NAME_CHARACTERS)
                    : Names.flaw("a token's subject", asNew.account(), Limits.SUBJECT_CHARACTERS);
            if (flaw.isEmpty() && game.loginRule().isEmpty() && (!guest || Names.hasOneSpelling(asNew.account()))) {
                choose(asNew);
                return;
            }
            query(new Request.ListCharacters(given.key()), Result.Characters.class, stored -> {
                if (stored.account() != null && (guest || stored.account().equals(given.key()))) {
                    choose(given.with(stored.account(), stored.names()));
                } else {
                    flaw.ifPresentOrElse(this::refuse, () -> choose(asNew));
                }
            });
        }

        private void choose(PendingLogin login) {
            if (game.loginRule().isPresent()) {
                runLoginRule(login, (name, message) -> findCharacter(login, name, message));
            } else {
                identify(login, login.account(), null);
            }
        }

        /** Goes on with the character that the rule chose, and the rule's message for it. */
        private void runLoginRule(PendingLogin login, BiConsumer<String, @Nullable EncodedMessage> chosen) {
            Rules.LoginRule rule = game.loginRule().orElseThrow();
            runOnWorker(() -> {
                Runnable next = sandbox.runRequest(
                        "onLogin", "the account " + login.key(), () -> nextStep(rule.admit(login), chosen));
                if (next == null) {
                    refuse("the game's login rule has failed");
                } else {
                    next.run();
                }
            });
        }

        private Runnable nextStep(Admission admission, BiConsumer<String, @Nullable EncodedMessage> chosen) {
            if (admission.refusal().isPresent()) {
                String reason = admission.refusal().get();
                return () -> refuse(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS)));
            }
            EncodedMessage message =
                    admission.message().map(game.kinds()::encodeForRule).orElse(null);
            return () -> chosen.accept(admission.character().orElseThrow(), message);
        }

        /** The player often chooses the name, so an invalid one refuses the login and does not count as a failed rule. */
        private void findCharacter(PendingLogin login, String name, @Nullable EncodedMessage message) {
            Optional<String> known =
                    Names.find(name, login.characters()).or(() -> Names.find(name, List.of(login.account())));
            if (known.isPresent()) {
                identify(login, known.get(), message);
                return;
            }
            String normal = Names.spellsName(name, Limits.NAME_CHARACTERS) ? Names.normal(name) : name;
            Names.flaw("a character's name", normal, Limits.NAME_CHARACTERS)
                    .ifPresentOrElse(this::refuse, () -> identify(login, normal, message));
        }

        private void identify(PendingLogin login, String name, @Nullable EncodedMessage message) {
            long id = login.isGuest() && name.equals(login.account()) ? Guests.idOf(name) : newId;
            query(new Request.Identify(login.key(), name, id, timeMs), Result.Identified.class, known -> {
                LoginGrant grant = new LoginGrant(known.character(), name, 0, 0, 0, message, false);
                then.accept(new Admitted(grant, login));
            });
        }

        private <R extends Result> void query(Request request, Class<R> expected, Consumer<R> next) {
            store.submit(request, result -> {
                if (expected.isInstance(result)) {
                    next.accept(expected.cast(result));
                } else if (result instanceof Result.Banned ban) {
                    refuse(Farewell.FAREWELL_BANNED, ban.reason());
                } else {
                    refuse(Farewell.FAREWELL_UNAVAILABLE, "the store does not answer");
                }
            });
        }

        private void runOnWorker(Runnable task) {
            if (!workers.test(task)) {
                refuse(Farewell.FAREWELL_UNAVAILABLE, "too many logins are waiting");
            }
        }

        private void refuse(String detail) {
            refuse(Farewell.FAREWELL_LOGIN_REFUSED, detail);
        }

        private void refuse(Farewell reason, String detail) {
            then.accept(new Refused(reason, detail));
        }
    }
}
