package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.StringValue;
import dev.plesio.client.Login;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Schedule;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.realm.Citizen;
import dev.plesio.testkit.realm.Dawn;
import dev.plesio.testkit.realm.Entry;
import dev.plesio.testkit.realm.Weather;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** World-wide state and its schedules, through the game's API. */
class WorldStateTest {
    static final Duration DAY = Duration.ofSeconds(10);
    static final Schedule DAWN = Schedule.every(DAY);
    static final Table<Entry> CHRONICLE = Table.of(Entry.class);

    static final Game REALM = rules -> {
        rules.records(Entry.class);
        rules.players(Citizen.class);
        rules.worldState(Weather.class)
                .onFirstStart("founding", world -> change(world, now -> now.setFoundings(now.getFoundings() + 1)))
                .onStart(world -> change(
                        world, now -> now.setSky("clear").setForecast("rain").setStarts(now.getStarts() + 1)))
                .schedule("dawn", DAWN, world -> {
                    change(world, now -> now.setDay(now.getDay() + 1));
                    world.transact(
                            Transaction.because("dawn").addScore(CHRONICLE.row("days"), Entry.getDefaultInstance(), 1));
                    world.announce(Dawn.newBuilder()
                            .setDay(world.worldState(Weather.class).getDay())
                            .build());
                })
                .on(StringValue.class, (world, sky) -> change(world, now -> now.setSky(sky.getValue())));
        rules.onJoin((zone, player) -> player.setState(Citizen.newBuilder()
                .setSky(zone.worldState(Weather.class).getSky())
                .build()));
    };

    @Test
    void rulesOnEveryNodeReadItAndClientsSeeItsPublicFields() {
        TestWorld.of(REALM).seeds(2).run(world -> {
            List<TestPlayer> players = List.of(
                    world.join("ann", Vec3.of(60, 60)),
                    world.join("bob", Vec3.of(190, 60)),
                    world.join("cy", Vec3.of(320, 60)));
            assertThat(players)
                    .allSatisfy(player ->
                            assertThat(player.state(Citizen.class).getSky()).isEqualTo("clear"));
            world.setLossy(true);

            players.get(0).arrange((zone, player) -> zone.send(Group.ofWorld(Weather.class), StringValue.of("storm")));
            world.runUntil(() ->
                    players.stream().allMatch(player -> seenBy(player).getSky().equals("storm")));

            world.setLossy(false);
            for (TestPlayer player : players) {
                assertThat(seenBy(player).getForecast()).isEmpty();
                player.arrange((zone, self) -> assertThat(zone.worldState(Weather.class))
                        .extracting(Weather::getSky, Weather::getForecast)
                        .containsExactly("storm", "rain"));
            }
            assertThat(seenBy(world.join("late")).getSky()).isEqualTo("storm");
        });
    }

    @Test
    void clientThatResumesIsToldWhatChangedMeanwhile() {
        TestWorld.of(REALM).run(world -> {
            TestPlayer ann = world.join("ann");
            world.run(Duration.ofMillis(DAWN.nextAfter(world.nowMs()) - world.nowMs())
                    .plus(DAY)
                    .minusSeconds(1));
            int before = seenBy(ann).getDay();

            ann.interrupt(Duration.ofSeconds(2));

            assertThat(seenBy(ann).getDay()).isEqualTo(before + 1);
        });
    }

    @Test
    void worldRunsWithoutPlayersAndMakesOneRunForAllThatADowntimeMissed() {
        TestWorld.of(REALM).run(world -> {
            world.runUntil(() -> world.worldState(Weather.class).getDay() == 2);
            world.run(Duration.ofSeconds(1));

            world.restart(DAY.multipliedBy(5));
            world.run(Duration.ofSeconds(1));

            assertThat(world.worldState(Weather.class))
                    .extracting(Weather::getDay, Weather::getFoundings, Weather::getStarts, Weather::getSky)
                    .containsExactly(3, 1, 2, "clear");
            assertThat(world.read(CHRONICLE.row("days").find())
                            .found()
                            .orElseThrow()
                            .score())
                    .isEqualTo(3);
        });
    }

    @Test
    void scheduleReachesAZoneThatSleepsAndThatSeesWhatLastsInIt() {
        Vec3 lair = Vec3.of(300, 300);
        Game game = rules -> {
            rules.npcs(Citizen.class);
            rules.lasting(Citizen.class);
            rules.worldState(Weather.class).schedule("boss", Schedule.every(Duration.ofMinutes(1)), world -> {
                change(world, now -> now.setDay(now.getDay() + 1));
                world.sendToZone(World.MAIN, lair, Entry.getDefaultInstance());
            });
            rules.onZoneMessage(Entry.class, (zone, entry) -> {
                zone.transact(Transaction.because("visit").addScore(CHRONICLE.row("visits"), entry, 1));
                if (zone.near(Citizen.class, lair, 10).isEmpty()) {
                    zone.spawn(Citizen.getDefaultInstance(), lair);
                }
            });
            rules.records(Entry.class);
        };
        TestWorld.of(game).seeds(2).run(world -> {
            for (int day = 1; day <= 3; day++) {
                int wanted = day;
                world.setLossy(day == 3);
                world.runUntil(() -> world.worldState(Weather.class).getDay() == wanted);
                world.run(Duration.ofSeconds(10));

                assertThat(world.npcs(Citizen.class)).hasSize(1);
                assertThat(world.read(CHRONICLE.row("visits").find())
                                .found()
                                .orElseThrow()
                                .score())
                        .isEqualTo(day);
            }
        });
    }

    @Test
    void scheduledMessageWaitsUntilTheRunIsSaved() {
        TestWorld.of(REALM).run(world -> {
            TestPlayer ann = world.join("ann");
            int before = ann.received(Dawn.class).size();
            world.setStoreAway(true);
            world.run(DAY.multipliedBy(3));
            assertThat(ann.received(Dawn.class)).hasSize(before);

            world.setStoreAway(false);
            world.run(Duration.ofSeconds(2));

            assertThat(ann.received(Dawn.class)).isNotEmpty().doesNotHaveDuplicates();
            assertThat(world.read(CHRONICLE.row("days").find())
                            .found()
                            .orElseThrow()
                            .score())
                    .isEqualTo(world.worldState(Weather.class).getDay());
        });
    }

    @Test
    void startRuleThatThrowsIsRetriedAndAScheduledOneIsNot() {
        List<String> failures = new ArrayList<>();
        Game game = rules -> rules.worldState(Weather.class)
                .onFirstStart("founding", world -> {
                    change(world, now -> now.setFoundings(now.getFoundings() + 1));
                    if (failures.isEmpty()) {
                        throw new IllegalStateException();
                    }
                })
                .schedule("broken", Schedule.every(Duration.ofSeconds(15)), world -> world.worldState(Entry.class));
        TestWorld.of(game)
                .onRuleFailure((rule, problem) -> failures.add(rule + ": " + problem.getMessage()))
                .run(world -> {
                    world.runUntil(() -> failures.size() == 2);
                    world.run(Duration.ofSeconds(14));

                    assertThat(world.worldState(Weather.class).getFoundings()).isEqualTo(1);
                    assertThat(failures)
                            .containsExactly(
                                    "realm.v1.Weather onFirstStart founding: null",
                                    "realm.v1.Weather schedule broken: realm.v1.Entry was not declared with Rules.worldState");
                });
    }

    @Test
    void stateThatCannotBeLoadedFailsTheRulesThatReadIt() {
        Game next = rules -> {
            REALM.define(rules);
            rules.version(2, 2);
            rules.onMigrate(Weather.class, (saved, version) -> {
                throw new IllegalStateException("no migration");
            });
        };
        List<String> failures = new ArrayList<>();
        TestWorld.of(REALM)
                .onRuleFailure((rule, problem) -> failures.add(problem.getMessage()))
                .run(world -> {
                    world.run(Duration.ofSeconds(1));
                    world.restart(Duration.ZERO, next);

                    world.refusalOf(Login.guest("ann"));

                    assertThat(failures)
                            .containsExactly("no migration", "the world-wide realm.v1.Weather has not been loaded");
                });
    }

    @Test
    void calendarSchedulesFollowDaylightSaving() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        Schedule night = Schedule.daily(LocalTime.of(2, 30), berlin);

        assertThat(next(night, "2027-03-27T12:00:00Z")).isEqualTo("2027-03-28T01:30:00Z");
        assertThat(next(night, "2027-10-30T12:00:00Z")).isEqualTo("2027-10-31T00:30:00Z");
        assertThat(next(night, "2027-10-31T00:30:00Z")).isEqualTo("2027-11-01T01:30:00Z");
        assertThat(next(Schedule.weekly(DayOfWeek.MONDAY, LocalTime.MIDNIGHT, berlin), "2027-01-03T23:00:00Z"))
                .isEqualTo("2027-01-10T23:00:00Z");
        assertThat(next(Schedule.every(Duration.ofHours(1)), "2027-01-01T10:20:00Z"))
                .isEqualTo("2027-01-01T11:00:00Z");
        assertThatThrownBy(() -> Schedule.every(Duration.ofMillis(999)))
                .hasMessageContaining("from a second to a year");
    }

    private static String next(Schedule schedule, String after) {
        return Instant.ofEpochMilli(schedule.nextAfter(Instant.parse(after).toEpochMilli()))
                .toString();
    }

    private static Weather seenBy(TestPlayer player) {
        return player.client().worldState(Weather.class).orElseThrow();
    }

    private static void change(Group world, UnaryOperator<Weather.Builder> change) {
        world.setState(change.apply(world.state(Weather.class).toBuilder()).build());
    }
}
