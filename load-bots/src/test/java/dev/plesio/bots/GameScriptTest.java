package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockGame;
import dev.plesio.client.Client;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.protocol.v1.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bots that play a game's script, and the report's count of their messages. */
class GameScriptTest {
    private final Plan.Builder plan = Plan.builder().count(4).behaviour(Behaviour.CROWD);

    /** The next bot to have a frame sends these. */
    private final List<Message> toSend = new ArrayList<>();

    private record Played(BiPredicate<Client, RandomGenerator> onStart, Consumer<Client> onFrame) implements BotScript {
        @Override
        public boolean start(Bot bot) {
            return onStart.test(bot.client(), bot.random());
        }

        @Override
        public void frame(Bot bot) {
            onFrame.accept(bot.client());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PREDICTIVE,5,3,0,1",
        "VERIFIED,150,0,3,0",
        "ADAPTIVE,5,0,3,0",
        "ADAPTIVE,150,3,0,1",
        "MESH,5,0,3,0",
        "MESH,150,3,0,1"
    })
    void modeAndPingDecideWhatIsPredicted(SyncMode mode, int latencyMs, int predicted, int awaited, int rolledBack) {
        Rig rig = ramped(plan.sync(mode).latency(Duration.ofMillis(latencyMs)), this::sender);

        toSend.addAll(List.of(MockGame.HIT, MockGame.MISS, MockGame.HIT, MockGame.WAVE));
        rig.run(1);

        assertThat(rig.figure("sync.predicted")).isEqualTo(predicted);
        assertThat(rig.figure("sync.awaited")).isEqualTo(awaited);
        assertThat(rig.figure("sync.rolled_back")).isEqualTo(rolledBack);
        assertThat(rig.report().text())
                .contains(predicted + " predicted, " + awaited + " awaited, " + rolledBack + " rolled back");
    }

    @Test
    void everyDeliveryOfAMinorMessageAfterTheRampCountsThoughNothingHandlesIt() {
        toSend.add(MockGame.WAVE);
        Rig rig = ramped(plan, this::sender);

        toSend.addAll(List.of(MockGame.WAVE, MockGame.HIT, MockGame.WAVE));
        rig.run(1);

        assertThat(rig.figure("sync.relayed")).isEqualTo(2 * 3);
        assertThat(rig.figure("sync.direct")).isZero();
        assertThat(rig.report().html()).contains("0 direct, 6 relayed", "sync predictive");
    }

    @Test
    void botOnlyWalksIfItsScriptDoesNotFindItsGame() {
        Rig rig = ramped(
                plan,
                () -> new Played(
                        (client, random) -> client.messages().has(StringValue.class),
                        client -> client.messages().send(StringValue.of("hello"))));

        assertThat(rig.run(5).report().failures()).isEmpty();
        assertThat(rig.figure("moves")).isPositive();
    }

    @Test
    void scriptThatThrowsEndsItsOwnBotAndIsNamed() {
        Rig rig = ramped(plan, this::sender);

        toSend.add(StringValue.of("not of this game"));
        rig.run(5);

        assertThat(rig.figure("connected")).isEqualTo(3);
        assertThat(rig.report().failures().get(0))
                .contains("1 x the game's script failed: java.lang.IllegalArgumentException", "StringValue");
    }

    @Test
    void scriptThatCannotBeMadeIsNamed() {
        Rig rig = ramped(plan, () -> {
            throw new NoClassDefFoundError("Spellbook");
        });

        assertThat(rig.report().failures().get(0))
                .contains("4 x the game's script failed: java.lang.NoClassDefFoundError: Spellbook");
    }

    @Test
    void handlerThatThrowsEndsTheBotsThatItRunsIn() {
        BiPredicate<Client, RandomGenerator> allergic = (client, random) -> {
            client.messages().on(Empty.class, (wave, delivery) -> {
                throw new AssertionError("no waving");
            });
            return true;
        };
        Rig rig = ramped(plan, () -> new Played(allergic, this::sendAll));

        toSend.add(MockGame.WAVE);

        assertThat(rig.run(1).report().failures().get(0)).contains("1 of 4", "3 x", "no waving");
    }

    @Test
    void eachHonestBotDrawsItsOwnNumbersFromTheSeed() {
        plan.cheat(Cheat.SPEED);

        assertThat(firstDraws(7))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .isEqualTo(firstDraws(7))
                .isNotEqualTo(firstDraws(8));
    }

    @Test
    void botsSignTokensForTheSameAccountsOnEveryRunAndGiveTheirScriptsPayloads() {
        BotScript chooser = new BotScript() {
            @Override
            public Optional<Message> loginPayload(String account) {
                return Optional.of(StringValue.of("hero of " + account));
            }

            @Override
            public void frame(Bot bot) {}
        };

        Rig guests = ramped(plan.count(2), () -> chooser);
        Rig members = ramped(plan.namePrefix("red").signer(account -> "signed " + account), () -> chooser);

        assertThat(guests.server.hellos).extracting(Wire.Hello::getGuestName).containsExactly("bot-0", "bot-1");
        assertThat(members.server.hellos)
                .extracting(Wire.Hello::getToken)
                .containsExactly("signed red-0", "signed red-1");
        assertThat(members.server.hellos.get(1).getPayload())
                .isEqualTo(StringValue.of("hero of red-1").toByteString());
    }

    @Test
    void scriptKnowsEveryOtherHonestBotHoweverFarAway() {
        Map<Long, List<Long>> known = new HashMap<>();
        plan.behaviour(Behaviour.WANDER).cheat(Cheat.SPEED);

        ramped(plan, () -> bot -> known.put(bot.avatar().id(), List.copyOf(bot.others())));

        assertThat(known).containsOnlyKeys(1000L, 1001L, 1002L);
        known.forEach((own, others) -> assertThat(others)
                .hasSize(2)
                .doesNotContain(own)
                .doesNotHaveDuplicates()
                .isSubsetOf(known.keySet()));
    }

    @Test
    void countersAreSummedOverAllBotsAndTheWholeRun() {
        Rig rig = ramped(plan, () -> new BotScript() {
            @Override
            public boolean start(Bot bot) {
                bot.count("gold", 10);
                bot.count("gold", -3);
                bot.count("failed_trades", 0);
                return false;
            }

            @Override
            public void frame(Bot bot) {}
        });

        assertThat(rig.run(1).report().json().get("counters")).hasToString("{\"failed_trades\":0,\"gold\":28}");
        assertThat(rig.report().text()).contains("failed_trades 0, gold 28");
    }

    @Test
    void countersHaveLimits() {
        Rig named = ramped(plan, () -> bot -> bot.count("Gold!", 1));
        Rig many = ramped(plan, () -> bot -> bot.count("at_" + bot.client().worldTimeMs(), 1));

        assertThat(named.report().failures().get(0)).contains("a counter's name is", "Gold!");
        assertThat(many.run(2).report().failures().get(0)).contains("at most 64 counters");
    }

    private List<Long> firstDraws(long seed) {
        List<Long> draws = new ArrayList<>();
        ramped(plan.seed(seed), () -> new Played((client, random) -> draws.add(random.nextLong()), this::sendAll));
        return draws;
    }

    private BotScript sender() {
        return new Played((client, random) -> true, this::sendAll);
    }

    private void sendAll(Client client) {
        while (!toSend.isEmpty()) {
            client.messages().send(toSend.remove(0));
        }
    }

    private static Rig ramped(Plan.Builder plan, Supplier<BotScript> script) {
        Rig rig = new Rig(Worlds.flat(200), plan.scripts(List.of(script)));
        rig.server.pingMs = 2 * (int) rig.context.plan.latency().toMillis();
        return rig.ramp();
    }
}
