package dev.plesio.server.connection;

import dev.plesio.game.Admission;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Guard;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Pass;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The steps that a login and a resume share, for one hello. A step that fails gives the outcome, and nothing follows it. */
final class LoginSteps {
    private static final int MAX_REASON_CHARACTERS = 256;

    /** Takes the character that the login rule has chosen. */
    interface Choice {
        void accept(String name, @Nullable Packed greeting);
    }

    private final Gameplay game;
    private final Store store;
    private final Predicate<Runnable> workers;
    private final Guard guard;
    private final Consumer<Porter.Outcome> then;

    LoginSteps(Gameplay game, Store store, Predicate<Runnable> workers, Guard guard, Consumer<Porter.Outcome> then) {
        this.game = game;
        this.store = store;
        this.workers = workers;
        this.guard = guard;
        this.then = then;
    }

    Optional<Rules.LoginRule> rule() {
        return game.loginRule();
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
                then.accept(new Porter.Refused(Farewell.FAREWELL_BANNED, ban.reason()));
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
        then.accept(new Porter.Admitted(pass, applicant));
    }

    void refuse(String detail) {
        then.accept(new Porter.Refused(Farewell.FAREWELL_LOGIN_REFUSED, detail));
    }

    void refuseGuest() {
        refuse("this server takes no guests: log in with a token");
    }

    void expire(String detail) {
        then.accept(new Porter.Refused(Farewell.FAREWELL_EXPIRED, detail));
    }

    void putOff(String detail) {
        then.accept(new Porter.Refused(Farewell.FAREWELL_UNAVAILABLE, detail));
    }
}
