package dev.plesio.testkit.sim.sessions;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which names are accepted as new, which are refused, and which match a stored name after Unicode normalisation. */
class NameSpellingsTest {
    private static final String ZOE = "Zo\u00eb";
    private static final String ZOE_DECOMPOSED = "Zoe\u0308";

    private final List<String> accountsSeen = new ArrayList<>();

    /** A login names its character in its payload, or else uses the account's name. */
    private final Setup choosing = Setup.DEFAULT.playing(rules -> rules.onLogin(login -> {
        accountsSeen.add(login.account());
        return Admission.as(
                login.payload(PrivateText.class).map(PrivateText::getText).orElse(login.account()));
    }));

    @Test
    void newNameThatHidesSomethingIsRefusedWithTheCause() {
        Map<String, String> causes = Map.of(
                "ann\u202enimda", "U+202E",
                "\u2066ann", "U+2066",
                "an\u200bn", "U+200B",
                "an\u200dn", "U+200D",
                "\u3164", "U+3164",
                "ann\udb40\udc41", "U+E0041",
                " ann", "space",
                "ann\u00a0", "space",
                "\u3000ann", "space");
        choosing.run(1, sim -> {
            causes.forEach((name, cause) -> {
                assertThat(refusalOf(sim, Login.guest(name))).contains("guest's name", cause);
                assertThat(refusalOf(sim, token(sim, name))).contains("subject", cause);
                assertThat(refusalOf(sim, Login.guest("bob").payload(privateText(name))))
                        .contains("character's name", cause);
            });
            assertThat(charactersOf(sim, "guest:bob")).isEmpty();
        });
    }

    @Test
    void namesOfAnyScriptAreAccepted() {
        Setup.DEFAULT.run(1, sim -> {
            for (String name : List.of("Ann Lee", "שרה", "محمد", "हिन्दी", "山田\u3000太郎", "🦉", "Kim")) {
                idOf(sim, Login.guest(name));
                assertThat(charactersOf(sim, "guest:" + name)).containsExactly(name);
            }
        });
    }

    @Test
    void twoSpellingsAreOneGuestAndOneCharacterButTwoSubjects() {
        for (Setup setup : List.of(Setup.DEFAULT, choosing)) {
            setup.run(1, sim -> {
                assertThat(idOf(sim, Login.guest(ZOE_DECOMPOSED))).isEqualTo(idOf(sim, Login.guest(ZOE)));
                assertThat(charactersOf(sim, "guest:" + ZOE)).containsExactly(ZOE);
                assertThat(idOf(sim, Login.guest("\u1112\u1161\u11ab".repeat(64))))
                        .isEqualTo(idOf(sim, Login.guest("\ud55c".repeat(64))));
                assertThat(idOf(sim, token(sim, ZOE_DECOMPOSED))).isNotEqualTo(idOf(sim, token(sim, ZOE)));
            });
        }
        choosing.run(1, sim -> {
            Login bob = Login.guest("bob");
            assertThat(idOf(sim, bob.payload(privateText(ZOE_DECOMPOSED))))
                    .isEqualTo(idOf(sim, bob.payload(privateText(ZOE))));
            assertThat(charactersOf(sim, "guest:bob")).containsExactly(ZOE);
        });
    }

    @Test
    void whatIsStoredKeepsItsNameAndItsAccount() {
        choosing.run(1, sim -> {
            store(sim, "guest:" + ZOE_DECOMPOSED, ZOE_DECOMPOSED, 1);
            store(sim, "guest:" + ZOE, ZOE, 2);
            store(sim, "guest:Rene\u0301", "Rene\u0301", 3);
            store(sim, "guest:\u212aim", "\u212aim", 4);
            store(sim, "guest: ann\u200b", " ann\u200b", 5);
            store(sim, "token:cy\u202e", "cy\u202e", 6);
            store(sim, "guest:bob", "Rene\u0301 ", 7);

            assertThat(idOf(sim, Login.guest(ZOE_DECOMPOSED))).isEqualTo(1);
            assertThat(idOf(sim, Login.guest(ZOE))).isEqualTo(2);
            assertThat(idOf(sim, Login.guest("Ren\u00e9"))).isEqualTo(3);
            assertThat(accountsSeen).endsWith("Rene\u0301");
            assertThat(idOf(sim, Login.guest("Kim"))).isEqualTo(4);
            assertThat(idOf(sim, Login.guest(" ann\u200b"))).isEqualTo(5);
            assertThat(idOf(sim, token(sim, "cy\u202e"))).isEqualTo(6);
            assertThat(idOf(sim, Login.guest("bob").payload(privateText("Ren\u00e9 "))))
                    .isEqualTo(7);
        });
    }

    private static Login token(Simulation sim, String subject) {
        return Login.token(() -> sim.token(subject, Map.of()));
    }

    private static long idOf(Simulation sim, Login login) {
        SimPlayer player = sim.join("player", login);
        long id = player.id();
        player.leave();
        return id;
    }

    private static String refusalOf(Simulation sim, Login login) {
        SimPlayer player = sim.connect("refused", login);
        sim.runUntil(
                () -> player.isPlaying() || player.client().disconnectCause().isPresent());
        Disconnect end = player.client().disconnectCause().orElseThrow();
        assertThat(end.farewell()).contains(Farewell.FAREWELL_LOGIN_REFUSED);
        return end.detail();
    }

    private static void store(Simulation sim, String account, String name, long id) {
        sim.database().execute(new Request.Identify(account, name, id, id));
    }

    private static List<String> charactersOf(Simulation sim, String account) {
        return ((Result.Characters) sim.database().execute(new Request.ListCharacters(account))).names();
    }
}
