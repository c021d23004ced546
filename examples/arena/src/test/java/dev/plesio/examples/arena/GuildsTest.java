package dev.plesio.examples.arena;

import static dev.plesio.client.Action.Status.ACCEPTED;
import static dev.plesio.examples.arena.economy.Inventory.GOLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.examples.arena.v1.Deposit;
import dev.plesio.examples.arena.v1.Guild;
import dev.plesio.examples.arena.v1.JoinGuild;
import dev.plesio.examples.arena.v1.Withdraw;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GuildsTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());
    private static final String OWLS = "Owls'; DROP TABLE 🦉";

    @Test
    void membersDepositAndTheMasterWithdrawsAlsoAfterARestart() {
        ARENA.seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            TestPlayer bob = world.join("bob", Vec3.of(400, 400));
            ann.act(guild(OWLS));
            bob.act(guild(OWLS));
            long sword = ShopTest.buySword(bob);
            bob.act(deposit(50).toBuilder().setSword(sword).build());
            assertThat(bob.act(withdraw(1)).reason()).isEqualTo("only the master may take from the bank");

            world.restart(ofSeconds(60));
            TestPlayer master = world.join("ann");
            master.act(withdraw(20).toBuilder().setSword(sword).build());
            world.run(ofSeconds(1));

            assertThat(master.holdings().count(GOLD)).isEqualTo(120);
            assertThat(master.holdings().item(sword)).isPresent();
            assertThat(bob.holdings().count(GOLD)).isEqualTo(10);
            assertThat(master.client().lists().groups()).singleElement().satisfies(shown -> {
                assertThat(shown.name()).isEqualTo(OWLS);
                assertThat(shown.members()).containsExactly(ann.id(), bob.id());
                assertThat(shown.holdings().stacks()).isEqualTo(Map.of(GOLD, 30L));
            });
        });
    }

    @Test
    void bankTransfersOnlyWhatTheGiverHas() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            assertThat(ann.act(deposit(1)).reason()).isEqualTo("you are in no guild");
            assertThat(ann.act(withdraw(1)).reason()).isEqualTo("you are in no guild");
            ann.act(guild(OWLS));
            ann.act(deposit(10));

            assertThat(ann.act(deposit(0)).reason()).isEqualTo("name some gold or a sword");
            assertThat(ann.act(deposit(91)).reason()).isEqualTo("not enough gold");
            assertThat(ann.act(deposit(-1)).reason()).isEqualTo("not enough gold");
            assertThat(ann.act(deposit(5).toBuilder().setSword(-7).build()).reason())
                    .isEqualTo("no such item");
            assertThat(ann.act(withdraw(11)).reason()).isEqualTo("not enough gold");
            assertThat(world.group(Guild.class, OWLS).holdings().count(GOLD)).isEqualTo(10);
            assertThat(ann.holdings().count(GOLD)).isEqualTo(90);
        });
    }

    @Test
    void masterWhoLeavesMakesRoomAndIsSucceeded() {
        ARENA.set("game-settings.guild-size=2").run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob");
            TestPlayer cat = world.join("cat");
            ann.act(guild(OWLS));
            ann.act(deposit(10));
            bob.act(guild(OWLS));
            assertThat(cat.act(guild(OWLS)).reason()).isEqualTo("the guild has no room");
            assertThat(cat.act(guild("a\0b")).reason())
                    .isEqualTo("a name has at most 32 characters, and no control characters");

            ann.act(guild("Larks"));
            world.run(ofSeconds(1));
            cat.act(guild(OWLS));

            assertThat(world.group(Guild.class, OWLS).members()).containsExactly(bob.id(), cat.id());
            assertThat(bob.act(withdraw(10)).status()).isEqualTo(ACCEPTED);

            bob.act(guild(""));
            assertThat(bob.act(withdraw(10)).reason()).isEqualTo("you are in no guild");
        });
    }

    private static JoinGuild guild(String name) {
        return JoinGuild.newBuilder().setName(name).build();
    }

    private static Deposit deposit(int gold) {
        return Deposit.newBuilder().setGold(gold).build();
    }

    private static Withdraw withdraw(int gold) {
        return Withdraw.newBuilder().setGold(gold).build();
    }
}
