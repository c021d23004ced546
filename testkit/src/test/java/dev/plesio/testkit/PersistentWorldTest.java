package dev.plesio.testkit;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Action;
import dev.plesio.client.Login;
import dev.plesio.game.Admission;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.farm.Barn;
import dev.plesio.testkit.farm.Farmer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Logins, saves and inventories, through the test kit's public API. */
class PersistentWorldTest {
    private static final Vec3 HOME = Vec3.of(127, 60);
    private static final Game FARM = new Farm();

    @Test
    void playerKeepsItsPositionStateAndInventoryAcrossARestart() {
        TestWorld.of(FARM).run(world -> {
            TestPlayer ann = world.join("ann", HOME);
            ann.arrange((zone, me) -> me.setState(
                    Farmer.newBuilder().setApples(3).setSecret("pears").build()));
            world.transact(because("gift")
                    .mint(Holder.character(ann.id()), "gold", 5)
                    .mint(Group.named(Barn.class, "red"), "hay", 2));

            world.restart(ofMinutes(1));

            assertThat(ann.exists()).isFalse();
            assertThat(ann.holdings().count("gold")).isEqualTo(5);
            TestPlayer back = world.join("ann");
            assertThat(back.position()).isEqualTo(HOME);
            assertThat(back.state(Farmer.class))
                    .isEqualTo(Farmer.newBuilder().setApples(3).build());
            assertThat(back.client().holdings().count("gold")).isEqualTo(5);
            assertThat(world.group(Barn.class, "red").holdings().count("hay")).isEqualTo(2);
            assertThatThrownBy(() -> world.transact(because("tax").burn(Holder.character(ann.id()), "gold", 6)))
                    .hasMessageContaining("not enough gold");
        });
    }

    @Test
    void restartWithTheNextVersionMigratesTheSaves() {
        TestWorld.of(FARM).run(world -> {
            world.join("ann", HOME)
                    .arrange((zone, me) ->
                            me.setState(Farmer.newBuilder().setApples(3).build()));

            world.restart(Duration.ZERO, rules -> {
                FARM.define(rules);
                rules.version(2, 2);
                rules.onMigrate(
                        Farmer.class,
                        (saved, version) -> saved.toBuilder()
                                .setApples(saved.getApples() * 10)
                                .build());
            });

            assertThat(world.join("ann").state(Farmer.class).getApples()).isEqualTo(30);
        });
    }

    @Test
    void loginRuleReadsTheClaimsOfTheWorldsOwnTokens() {
        Game membersOnly = rules -> rules.onLogin(
                login -> login.claims().containsKey("paid") ? Admission.as("hero") : Admission.refuse("pay first"));
        TestWorld.of(membersOnly).run(world -> {
            Login unpaid = Login.token(() -> world.token("bob", Map.of()));
            Login paid = Login.token(() -> world.token("ann", Map.of("paid", true)));

            assertThat(world.refusalOf(unpaid).toString()).contains("pay first");
            assertThat(world.join(paid).exists()).isTrue();
            assertThatThrownBy(() -> world.join(unpaid)).hasMessageContaining("pay first");
            assertThatThrownBy(() -> world.refusalOf(paid)).hasMessage("the login was let in");
        });
    }

    @Test
    void interruptedPlayerResumesAndDisconnectedOneLingers() {
        TestWorld.of(FARM).run(world -> {
            TestPlayer ann = world.join("ann", HOME);
            TestPlayer bob = world.join("bob", HOME);

            ann.interrupt(ofSeconds(5));
            assertThat(ann.act(Farm.giveTo(bob)).status()).isEqualTo(Action.Status.ACCEPTED);

            ann.disconnect();
            world.run(ofSeconds(15));
            assertThat(bob.sees(ann)).isPresent();
            world.run(ofSeconds(10));
            assertThat(bob.sees(ann)).isEmpty();
        });
    }

    @Test
    void nobodyLogsInWhileTheDatabaseIsUnavailable() {
        TestWorld.of(FARM).run(world -> {
            world.setStoreAway(true);
            assertThat(world.refusalOf(Login.guest("ann")).toString()).contains("the store does not answer");

            world.setStoreAway(false);
            assertThat(world.join("ann").exists()).isTrue();
        });
    }
}
