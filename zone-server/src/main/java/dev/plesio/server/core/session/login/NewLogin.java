package dev.plesio.server.core.session.login;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.session.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a hello with a guest name or a token to an account, and then to a character. A stored name keeps its
 * spelling. Only a new name is checked for {@linkplain Names#flaw flaws}.
 */
record NewLogin(Wire.Hello hello, String address, long newId, long timeMs, LoginSteps steps) {

    void begin(Credentials credentials) {
        if (hello.getTokenBytes().size() > Limits.TOKEN_BYTES) {
            steps.refuse("a token has at most " + Limits.TOKEN_BYTES + " bytes");
        } else if (hello.hasToken()) {
            steps.runOnWorker(() -> checkToken(credentials.check(hello.getToken())));
        } else if (!credentials.admitsGuests()) {
            steps.refuse(Authenticator.NO_GUESTS);
        } else if (!Names.spellsName(hello.getGuestName(), Limits.NAME_CHARACTERS)) {
            steps.refuse("a guest's name has " + Names.rule(Limits.NAME_CHARACTERS));
        } else {
            findAccount(pendingLogin(hello.getGuestName(), true, Map.of()), "a guest's name ", Limits.NAME_CHARACTERS);
        }
    }

    private void checkToken(Credentials.Finding finding) {
        if (finding instanceof Credentials.Invalid invalid) {
            steps.refuse(invalid.cause());
        } else if (finding instanceof Credentials.Unverifiable unverifiable) {
            steps.refuse(Farewell.FAREWELL_UNAVAILABLE, unverifiable.cause());
        } else if (finding instanceof Credentials.Valid valid
                && Names.isName(valid.subject(), Limits.SUBJECT_CHARACTERS)) {
            findAccount(
                    pendingLogin(valid.subject(), false, valid.claims()),
                    "a token's subject ",
                    Limits.SUBJECT_CHARACTERS);
        } else {
            steps.refuse("a token's subject has " + Names.rule(Limits.SUBJECT_CHARACTERS));
        }
    }

    /**
     * Any spelling of a guest's name finds its account. A token's subject is never normalised: if the issuer gave two
     * spellings to two people, one would get the other's account.
     */
    private void findAccount(PendingLogin given, String what, int maxCharacters) {
        PendingLogin asNew = given.isGuest() ? given.withKey(Names.normal(given.key())) : given;
        Optional<String> flaw = Names.flaw(asNew.account(), maxCharacters);
        if (flaw.isEmpty() && (!given.isGuest() || Names.hasOneSpelling(asNew.account()))) {
            choose(asNew);
            return;
        }
        steps.query(new Request.FindAccount(given.key()), Result.Account.class, stored -> {
            if (stored.name() != null && (given.isGuest() || stored.name().equals(given.key()))) {
                choose(given.withKey(stored.name()));
            } else {
                flaw.ifPresentOrElse(found -> steps.refuse(what + found), () -> choose(asNew));
            }
        });
    }

    private PendingLogin pendingLogin(String account, boolean isGuest, Map<String, Object> claims) {
        return new PendingLogin(
                account, isGuest, claims, hello.getClientVersion(), hello.getPayload(), address, List.of(), false);
    }

    private void choose(PendingLogin pendingLogin) {
        if (steps.hasLoginRule()) {
            steps.withCharacters(
                    pendingLogin,
                    known -> steps.runLoginRule(known, (name, message) -> findCharacter(known, name, message)));
        } else {
            identify(pendingLogin, pendingLogin.account(), null);
        }
    }

    /** The player often chooses the name, so an invalid one refuses the login and does not count as a failed rule. */
    private void findCharacter(PendingLogin pendingLogin, String name, @Nullable EncodedMessage loginMessage) {
        Optional<String> known =
                Names.find(name, pendingLogin.characters()).or(() -> Names.find(name, List.of(pendingLogin.account())));
        if (known.isPresent()) {
            identify(pendingLogin, known.get(), loginMessage);
            return;
        }
        String normal = Names.spellsName(name, Limits.NAME_CHARACTERS) ? Names.normal(name) : name;
        Names.flaw(normal, Limits.NAME_CHARACTERS)
                .ifPresentOrElse(
                        flaw -> steps.refuse("a character's name " + flaw),
                        () -> identify(pendingLogin, normal, loginMessage));
    }

    private void identify(PendingLogin pendingLogin, String name, @Nullable EncodedMessage loginMessage) {
        long id = pendingLogin.isGuest() && name.equals(pendingLogin.account()) ? Guests.idOf(name) : newId;
        steps.query(
                new Request.Identify(pendingLogin.key(), name, id, timeMs),
                Result.Identified.class,
                known -> steps.admit(
                        new LoginGrant(known.character(), name, 0, 0, 0, loginMessage, false), pendingLogin));
    }
}
