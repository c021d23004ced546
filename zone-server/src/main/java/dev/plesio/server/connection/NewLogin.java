package dev.plesio.server.connection;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.world.Pass;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a hello with a name or a token to its account, and then to its character. What is stored keeps its name, however
 * that is spelt. Only a new name has to be without {@linkplain Names#flaw flaws}.
 */
final class NewLogin {
    private final Wire.Hello hello;
    private final String address;
    private final long newId;
    private final long timeMs;
    private final LoginSteps steps;

    NewLogin(Wire.Hello hello, String address, long newId, long timeMs, LoginSteps steps) {
        this.hello = hello;
        this.address = address;
        this.newId = newId;
        this.timeMs = timeMs;
        this.steps = steps;
    }

    void begin(Credentials credentials) {
        if (hello.getTokenBytes().size() > Limits.TOKEN_BYTES) {
            steps.refuse("a token has at most " + Limits.TOKEN_BYTES + " bytes");
        } else if (hello.hasToken()) {
            steps.work(() -> checkToken(credentials.check(hello.getToken())));
        } else if (!credentials.admitsGuests()) {
            steps.refuseGuest();
        } else if (!Names.spellsName(hello.getGuestName(), Limits.NAME_CHARACTERS)) {
            steps.refuse("a guest's name has " + Names.rule(Limits.NAME_CHARACTERS));
        } else {
            findGuest(applicant(Names.normal(hello.getGuestName()), true, Map.of()));
        }
    }

    private void checkToken(Credentials.Finding finding) {
        if (finding instanceof Credentials.Invalid invalid) {
            steps.refuse(invalid.cause());
        } else if (finding instanceof Credentials.Unverifiable unverifiable) {
            steps.putOff(unverifiable.cause());
        } else if (finding instanceof Credentials.Valid valid
                && Names.isName(valid.subject(), Limits.SUBJECT_CHARACTERS)) {
            findSubject(applicant(valid.subject(), false, valid.claims()));
        } else {
            steps.refuse("a token's subject has " + Names.rule(Limits.SUBJECT_CHARACTERS));
        }
    }

    private void findGuest(Applicant normalised) {
        Optional<String> flaw = Names.flaw(normalised.account(), Limits.NAME_CHARACTERS);
        if (flaw.isEmpty() && Names.hasOneSpelling(normalised.account())) {
            choose(normalised);
            return;
        }
        String asGiven = applicant(hello.getGuestName(), true, Map.of()).key();
        steps.ask(new Request.FindAccount(asGiven), Result.Account.class, stored -> {
            if (stored.name() != null) {
                choose(normalised.withKey(stored.name()));
            } else if (flaw.isEmpty()) {
                choose(normalised);
            } else {
                steps.refuse("a guest's name " + flaw.get());
            }
        });
    }

    /** A subject is never normalised. If its issuer gave two spellings to two people, one would get the other's account. */
    private void findSubject(Applicant applicant) {
        Optional<String> flaw = Names.flaw(applicant.account(), Limits.SUBJECT_CHARACTERS);
        if (flaw.isEmpty()) {
            choose(applicant);
            return;
        }
        steps.ask(new Request.FindAccount(applicant.key()), Result.Account.class, stored -> {
            if (applicant.key().equals(stored.name())) {
                choose(applicant);
            } else {
                steps.refuse("a token's subject " + flaw.get());
            }
        });
    }

    private Applicant applicant(String account, boolean isGuest, Map<String, Object> claims) {
        return new Applicant(
                account, isGuest, claims, hello.getClientVersion(), hello.getPayload(), address, List.of(), false);
    }

    private void choose(Applicant applicant) {
        steps.rule()
                .ifPresentOrElse(
                        rule -> steps.withCharacters(
                                applicant,
                                known -> steps.consult(
                                        rule, known, (name, greeting) -> findCharacter(known, name, greeting))),
                        () -> identify(applicant, applicant.account(), null));
    }

    /** The name is often a player's own choice, so a bad one is no fault of the rule's. */
    private void findCharacter(Applicant applicant, String name, @Nullable Packed greeting) {
        Optional<String> known =
                Names.find(name, applicant.characters()).or(() -> Names.find(name, List.of(applicant.account())));
        if (known.isPresent()) {
            identify(applicant, known.get(), greeting);
            return;
        }
        String normal = Names.spellsName(name, Limits.NAME_CHARACTERS) ? Names.normal(name) : name;
        Names.flaw(normal, Limits.NAME_CHARACTERS)
                .ifPresentOrElse(
                        flaw -> steps.refuse("a character's name " + flaw),
                        () -> identify(applicant, normal, greeting));
    }

    private void identify(Applicant applicant, String name, @Nullable Packed greeting) {
        long id = applicant.isGuest() && name.equals(applicant.account()) ? Guests.idOf(name) : newId;
        steps.ask(
                new Request.Identify(applicant.key(), name, id, timeMs),
                Result.Identified.class,
                known -> steps.admit(new Pass(known.character(), name, 0, 0, 0, greeting, false), applicant));
    }
}
