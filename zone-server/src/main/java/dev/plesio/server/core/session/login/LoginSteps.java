package dev.plesio.server.core.session.login;

import dev.plesio.game.Admission;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The asynchronous steps that a login and a resume share, for one hello. A step that fails reports the outcome, and
 * skips its continuation.
 */
record LoginSteps(
        GameDefinition game,
        Store store,
        Predicate<Runnable> workers,
        RuleSandbox sandbox,
        Consumer<Authenticator.Outcome> then) {
    private static final int MAX_REASON_CHARACTERS = 256;

    /** Receives the character that the login rule chose, and the rule's message for it. */
    interface Choice {
        void accept(String name, @Nullable EncodedMessage loginMessage);
    }

    boolean hasLoginRule() {
        return game.loginRule().isPresent();
    }

    void withCharacters(PendingLogin pendingLogin, Consumer<PendingLogin> next) {
        query(
                new Request.ListCharacters(pendingLogin.key()),
                Result.Characters.class,
                known -> next.accept(pendingLogin.with(known.names())));
    }

    void runLoginRule(PendingLogin pendingLogin, Choice chosen) {
        Rules.LoginRule rule = game.loginRule().orElseThrow();
        runOnWorker(() -> {
            Runnable next = sandbox.runRequest(
                    "onLogin", "the account " + pendingLogin.key(), () -> nextStep(rule.admit(pendingLogin), chosen));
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
        EncodedMessage loginMessage =
                admission.message().map(game.kinds()::encodeForRule).orElse(null);
        return () -> chosen.accept(name, loginMessage);
    }

    <R extends Result> void query(Request request, Class<R> expected, Consumer<R> next) {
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

    void runOnWorker(Runnable task) {
        if (!workers.test(task)) {
            refuse(Farewell.FAREWELL_UNAVAILABLE, "too many logins are waiting");
        }
    }

    void admit(LoginGrant grant, PendingLogin pendingLogin) {
        then.accept(new Authenticator.Admitted(grant, pendingLogin));
    }

    void refuse(String detail) {
        refuse(Farewell.FAREWELL_LOGIN_REFUSED, detail);
    }

    void refuse(Farewell reason, String detail) {
        then.accept(new Authenticator.Refused(reason, detail));
    }
}
