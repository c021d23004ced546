package dev.plesio.testkit.sim.rules;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Place;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters.Event;
import dev.plesio.testkit.scripted.ChannelText;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The limits that stop rules from creating groups, channels, NPCs, instances and messages without end. */
class QuotasTest implements RuleLog {
    private static final Vec3 CAMP = Vec3.of(50, 50);
    private static final String PARTY = Party.getDescriptor().getFullName();

    private final ScriptedGame game = new ScriptedGame();
    private final List<String> logged = new ArrayList<>();

    @Test
    void groupsThatMultiplyLeaveRoomForOthersAndAreEvictedWhenRoomIsNeeded() {
        play(kinds -> kinds.parties().on(Hit.class, QuotasTest::startTwoMore), sim -> {
            leaveRoomFor(100, () -> quotasOf(sim).startGroup(PARTY, new ActorAddress.OfGroup(PARTY, ""), sim.nowMs()));

            new TestRules(sim).runAt(CAMP, zone -> zone.send(party(1), hit(1)));
            sim.run(Duration.ofSeconds(15));
            assertThat(sim.cluster.groups.size()).isEqualTo(101);
            assertThat(logged)
                    .anyMatch(line -> line.matches(
                            "The rule for scripted.v1.Party on scripted.v1.Hit: it does not begin the group .*"));

            new TestRules(sim).runAt(CAMP, zone -> zone.send(party(0), hit(0)));
            sim.run(Duration.ofMinutes(5));
            assertThat(sim.cluster.groups.size()).isEqualTo(102);

            new TestRules(sim).runAt(CAMP, zone -> zone.send(party(5_000), hit(5_000)));
            sim.run(Duration.ofSeconds(340));
            assertThat(sim.count(Event.GROUPS_EVICTED)).isEqualTo(100);
            assertThat(sim.cluster.groups.find(new ActorAddress.OfGroup(PARTY, "0")))
                    .isPresent();
        });
    }

    @Test
    void persistentGroupsSleepEarlyWhileRoomIsScarce() {
        Consumer<ScriptedGame.Kinds> moreRules = kinds -> {
            kinds.rules().lasting(Party.class);
            kinds.parties().on(Hit.class, QuotasTest::startTwoMore);
        };
        play(moreRules, sim -> {
            leaveRoomFor(10, () -> quotasOf(sim).startGroup(PARTY, new ActorAddress.OfGroup(PARTY, ""), sim.nowMs()));

            new TestRules(sim).runAt(CAMP, zone -> zone.send(party(1), hit(1)));
            sim.run(Duration.ofSeconds(70));

            assertThat(sim.cluster.groups.size()).isEqualTo(1);
        });
    }

    @Test
    void groupThatAnswersEachMessageWithManyComesToRest() {
        int[] runs = {0};
        Consumer<ScriptedGame.Kinds> moreRules = kinds -> kinds.parties().on(Hit.class, (party, hit) -> {
            runs[0]++;
            IntStream.range(0, 20).forEach(copy -> party.send(party.key(), hit));
        });
        play(moreRules, sim -> {
            new TestRules(sim).runAt(CAMP, zone -> zone.send(party(1), hit(1)));
            sim.run(Duration.ofSeconds(6));
            int before = runs[0];
            sim.run(Duration.ofSeconds(6));

            assertThat(runs[0]).isEqualTo(before);
            assertThat(logged)
                    .anyMatch(line -> line.matches("scripted.v1.Party on scripted.v1.Hit: .*chain reaction."));
        });
    }

    @Test
    void ruleThatSendsToEverNewNamesFails() {
        play(kinds -> {}, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);

            for (int run = 0; run < 2; run++) {
                int first = 3_000 * run;
                new TestRules(sim)
                        .runFor(
                                ann.id(),
                                (zone, player) -> IntStream.range(first, first + 3_000)
                                        .forEach(name -> zone.send(party(name), hit(0))));
            }

            assertThat(logged).singleElement().asString().contains("new names");
        });
    }

    @Test
    void channelsThatNobodyIsInAreNotKeptWithoutEnd() {
        play(kinds -> {}, sim -> {
            leaveRoomFor(10, () -> quotasOf(sim).keepEmptyChannel(sim.nowMs()));

            new TestRules(sim)
                    .runAt(
                            CAMP,
                            zone -> IntStream.range(0, 50)
                                    .forEach(name -> zone.publish("c" + name, ChannelText.getDefaultInstance())));
            sim.run(Duration.ofSeconds(1));

            assertThat(sim.cluster.channels.size()).isEqualTo(10);
            assertThat(logged)
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("The rule for the test: its message is not kept"));
        });
    }

    @Test
    void playersRuleThatPublishesInAChannelTooManyIsNamed() {
        play(kinds -> {}, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            leaveRoomFor(0, () -> quotasOf(sim).keepEmptyChannel(sim.nowMs()));

            new TestRules(sim)
                    .runFor(ann.id(), (zone, player) -> zone.publish("void", ChannelText.getDefaultInstance()));
            sim.run(Duration.ofSeconds(1));

            assertThat(logged).singleElement().asString().startsWith("The rule for the test: its message is not kept");
        });
    }

    @Test
    void ruleThatStartsMoreTransactionsThanCanWaitIsNamed() {
        play(kinds -> {}, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            sim.setStoreUnavailable(true);

            new TestRules(sim)
                    .runFor(
                            ann.id(),
                            (zone, player) -> IntStream.range(0, 1_100)
                                    .forEach(n -> zone.transact(
                                            Transaction.because("gift").mint(Holder.character(ann.id()), "gold", 1))));
            sim.run(Duration.ofSeconds(1));

            assertThat(logged)
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("The rule for the test: its transaction has failed"));
        });
    }

    @Test
    void playerIsNotSentIntoEverNewInstances() {
        Consumer<ScriptedGame.Kinds> moreRules = kinds -> kinds.rangers()
                .every(
                        Duration.ofMillis(100),
                        (zone, player) -> player.teleport(zone.world().instance("at " + zone.nowMs()), CAMP));
        play(moreRules, sim -> {
            sim.join("ann", CAMP);
            sim.run(Duration.ofSeconds(6));

            assertThat(sim.count(Event.HANDOFFS)).isBetween(20L, 24L);
            assertThat(logged).isNotEmpty().allMatch(line -> line.contains("instances"));
        });
    }

    @Test
    void spawnerDoesNotKeepItsZoneAwake() {
        Consumer<ScriptedGame.Kinds> moreRules =
                kinds -> kinds.beasts().every(Duration.ofSeconds(5), (zone, parent) -> {
                    zone.spawn(beast("child"), CAMP);
                    parent.remove();
                });
        play(moreRules, sim -> {
            new TestRules(sim).runAt(CAMP, zone -> zone.spawn(beast("first"), CAMP));
            sim.run(Duration.ofSeconds(45));

            assertThat(ScriptedGame.npcs(sim)).isEmpty();
        });
    }

    @Test
    void zoneKeepsItsReserveOfNpcsOnAFullNodeAndTheRuleThatAsksForMoreIsNamed() {
        play(kinds -> {}, sim -> {
            quotasOf(sim).reportNpcs("another zone", Integer.MAX_VALUE, sim.nowMs());

            new TestRules(sim).runAt(CAMP, zone -> IntStream.range(0, 300).forEach(n -> zone.spawn(beast(""), CAMP)));

            assertThat(sim.count(Event.SPAWNS_REFUSED)).isEqualTo(300 - Quotas.RESERVED_NPCS);
            assertThat(logged).isNotEmpty().allMatch(line -> line.startsWith("The rule for the test: its NPC"));
        });
    }

    @Test
    void ruleThatAsksForADoorTooManyIsNamed() {
        play(kinds -> {}, sim -> {
            new TestRules(sim)
                    .runAt(
                            CAMP,
                            zone -> IntStream.range(0, 257)
                                    .forEach(x -> zone.block(
                                            Place.around(Vec3.of(x % 16 + 0.5, Math.floorDiv(x, 16) + 0.5), 1, 1))));
            sim.run(Duration.ofSeconds(1));

            assertThat(logged)
                    .singleElement()
                    .asString()
                    .startsWith("the test: cannot block")
                    .contains("256 doors");
        });
    }

    @Test
    void ruleWhosePathSearchGivesUpIsNamed() {
        Vec3 walledIn = Vec3.of(20.5, 20.5);
        game.setup().nodes(1).with("world.size=200").run(1, 1, this, sim -> {
            logged.clear();
            TestRules rules = new TestRules(sim);
            rules.runAt(CAMP, zone -> {
                for (int side : new int[] {-2, 2}) {
                    zone.block(Place.around(walledIn.plus(Vec3.of(side, 0)), 1, 5));
                    zone.block(Place.around(walledIn.plus(Vec3.of(0, side)), 5, 1));
                }
            });
            sim.run(Duration.ofSeconds(1));

            rules.runAt(
                    CAMP, zone -> zone.spawn(ScriptedGame.beast("near"), CAMP).walkTo(Vec3.of(10, 10)));
            assertThat(logged).isEmpty();

            rules.runAt(
                    CAMP,
                    zone -> zone.spawn(ScriptedGame.beast("shut out"), CAMP).walkTo(walledIn));
            assertThat(logged).containsExactly("The rule for the test: walkTo found no path within 10000 tiles");
        });
    }

    @Test
    void typeThatIsClosedToClientsIsRefusedAndNamedWithoutEndingTheLogin() {
        play(kinds -> {}, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);

            Action action = ann.client().messages().send(ChannelText.getDefaultInstance());
            sim.run(Duration.ofSeconds(30));

            assertThat(action.refusal()).contains(Refusal.REFUSAL_NOT_FOR_CLIENTS);
            assertThat(ann.client().disconnectCause()).isEmpty();
            assertThat(logged).containsExactly("closed: scripted.v1.ChannelText");
        });
    }

    private void play(Consumer<ScriptedGame.Kinds> moreRules, Consumer<Simulation> test) {
        game.setup(moreRules).nodes(1).with("world.size=100").run(1, 1, this, sim -> {
            logged.clear();
            test.accept(sim);
        });
    }

    /** Uses up all permits but this many, as if the node were nearly full. */
    private static void leaveRoomFor(int count, Supplier<Quotas.@Nullable Permit> permits) {
        Stream.generate(permits).takeWhile(Objects::nonNull).toList().stream()
                .limit(count)
                .forEach(Quotas.Permit::release);
    }

    private static Quotas quotasOf(Simulation sim) {
        return sim.cluster.counters.quotas();
    }

    private static void startTwoMore(Group party, Hit hit) {
        party.setState(Party.newBuilder().setMotto("more").build());
        for (int next = 2 * hit.getNumber(); hit.getNumber() > 0 && next < 2 * hit.getNumber() + 2; next++) {
            party.send(party(next), hit(next));
        }
    }

    private static Group.Key party(int number) {
        return Group.named(Party.class, Integer.toString(number));
    }

    @Override
    public long nanos() {
        return 0;
    }

    @Override
    public void failed(String rule, Throwable problem) {
        logged.add(rule + ": " + problem.getMessage());
    }

    @Override
    public void overran(String rule, long tookMs) {}

    @Override
    public void closedType(String type) {
        logged.add("closed: " + type);
    }

    @Override
    public void overLimit(String source, String outcome) {
        logged.add(source + ": " + outcome);
    }
}
