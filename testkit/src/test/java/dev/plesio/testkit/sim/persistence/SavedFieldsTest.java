package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.plesio.client.Action;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Pilgrim;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunAction;
import dev.plesio.testkit.scripted.VoucherHolder;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The state fields that a transaction saves along with its inventory changes. */
class SavedFieldsTest {
    private static final Vec3 HOME = Vec3.of(60, 60);
    private static final Ranger VETERAN =
            Ranger.newBuilder().setLevel(7).addAllQuests(List.of("a", "b")).build();
    private static final Ranger NOVICE = Ranger.newBuilder().addQuests("b").build();

    private final ScriptedGame game = new ScriptedGame();
    private final Setup setup = game.setup(kinds -> {
        kinds.rules().lasting(Guild.class);
        kinds.rules().groups(Guild.class).on(Hit.class, (guild, hit) -> {
            Transaction why = because("reform");
            guild.transact(
                    hit.getNumber() == 0
                            ? why.saving(
                                    Guild.newBuilder().addDonors("b").build(),
                                    Guild.MOTTO_FIELD_NUMBER,
                                    Guild.DONORS_FIELD_NUMBER)
                            : why.saving(
                                    Guild.newBuilder()
                                            .setMotto("m")
                                            .addDonors("a")
                                            .addDonors("b")
                                            .build(),
                                    Guild.MOTTO_FIELD_NUMBER,
                                    Guild.DONORS_FIELD_NUMBER));
        });
    });

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lastVoucherIsSpent(boolean named) {
        Game definition = rules -> {
            rules.players(VoucherHolder.class);
            rules.onAction(RunAction.class, (zone, me, cue) -> {
                int left = me.state(VoucherHolder.class).getVouchers();
                VoucherHolder after =
                        VoucherHolder.newBuilder().setVouchers(left - 1).build();
                Transaction pay = because("voucher").mint(me, "gold", 100);
                return left == 0
                        ? Verdict.refuse("none left")
                        : Verdict.accept()
                                .ifCommitted(
                                        named
                                                ? pay.saving(after, VoucherHolder.VOUCHERS_FIELD_NUMBER)
                                                : pay.saving(after));
            });
        };
        TestWorld.of(definition).run(world -> {
            TestPlayer ann = world.join("ann", HOME);
            ann.arrange((zone, me) ->
                    me.setState(VoucherHolder.newBuilder().setVouchers(2).build()));
            for (int i = 0; i < 5; i++) {
                ann.act(RunAction.getDefaultInstance());
            }

            assertThat(ann.holdings().count("gold")).isEqualTo(200);
        });
    }

    @Test
    void fieldThatSeveralRulesHaveReadIsSetByTheFirstAlone() {
        Guild claimed = Guild.newBuilder().setMotto("claimed").build();
        game.setup(kinds -> {
                    kinds.rules().lasting(Guild.class);
                    kinds.rules().groups(Guild.class).on(Hit.class, (guild, hit) -> {
                        if (guild.state(Guild.class).getMotto().isEmpty()) {
                            guild.transact(
                                    because("claim").mint(guild, "gold", 1).saving(claimed, Guild.MOTTO_FIELD_NUMBER));
                        }
                    });
                })
                .run(2, sim -> {
                    SimPlayer ann = sim.join("ann", HOME);
                    sim.setStoreUnavailable(true);
                    List<Action> claims = new ArrayList<>();
                    for (int i = 0; i < 3; i++) {
                        claims.add(game.startAction(ann, (zone, me) -> {
                            zone.send(Group.named(Guild.class, "blue"), ScriptedGame.hit(1));
                            return Verdict.accept()
                                    .ifCommitted(because("voucher")
                                            .mint(me, "gold", 1)
                                            .saving(VETERAN, Ranger.LEVEL_FIELD_NUMBER));
                        }));
                    }
                    sim.run(ofSeconds(1));
                    sim.setStoreUnavailable(false);
                    sim.run(ofSeconds(2));

                    String conflict = "another transaction has changed its fields";
                    assertThat(claims).extracting(Action::reason).containsExactly("", conflict, conflict);
                    assertThat(ann.client().holdings().count("gold")).isOne();
                    assertThat(new EntityLookup(sim)
                                    .group("scripted.v1.Guild", "blue")
                                    .holdings()
                                    .count("gold"))
                            .isOne();
                });
    }

    @Test
    void zeroAndAShorterListSurviveACrashBeforeTheAvatarIsPatched() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> me.setState(VETERAN));
            sim.lose(message -> message instanceof ToZone.Forward);
            game.act(
                    sim,
                    ann,
                    (zone, me) -> zone.transact(because("reset")
                            .mint(me, "gold", 1)
                            .saving(NOVICE, Ranger.LEVEL_FIELD_NUMBER, Ranger.QUESTS_FIELD_NUMBER)));
            sim.run(ofSeconds(1));
            assertThat(ScriptedGame.stateOf(sim, ann.id(), Ranger.class)).isEqualTo(VETERAN);

            ann.link().cut(ofMinutes(10));
            sim.crashZone(ScriptedGame.avatarOf(sim, ann.id()).zone());
            sim.crashPlayer(ann.id());
            sim.restart(ofSeconds(1));

            assertThat(ScriptedGame.stateOf(sim, sim.join("ann", HOME).id(), Ranger.class))
                    .isEqualTo(NOVICE);
        });
    }

    @Test
    void savingAndAddingCombineAndLeaveOtherFieldsAlone() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> {
                me.setState(VETERAN.toBuilder().setLoot(3).build());
                zone.transact(because("merge")
                        .saving(Ranger.newBuilder().addQuests("c").build()));
            });
            sim.run(ofSeconds(1));
            assertThat(ScriptedGame.stateOf(sim, ann.id(), Ranger.class))
                    .isEqualTo(VETERAN.toBuilder().setLoot(3).addQuests("c").build());

            game.act(
                    sim,
                    ann,
                    (zone, me) -> zone.transact(because("both")
                            .saving(NOVICE, Ranger.LEVEL_FIELD_NUMBER)
                            .adding(VETERAN, Ranger.QUESTS_FIELD_NUMBER)));
            sim.run(ofSeconds(1));

            assertThat(ScriptedGame.stateOf(sim, ann.id(), Ranger.class))
                    .isEqualTo(Ranger.newBuilder()
                            .setLoot(3)
                            .addAllQuests(List.of("a", "b", "c", "a", "b"))
                            .build());
        });
    }

    @Test
    void transactionWhoseFieldsNoLongerFitIsRefusedWhole() {
        Ranger saga = Ranger.newBuilder().addQuests("q".repeat(1_500)).build();
        Guild patron = Guild.newBuilder().addDonors("d".repeat(1_500)).build();
        game.setup(kinds -> {
                    kinds.rules().lasting(Guild.class);
                    kinds.rules()
                            .groups(Guild.class)
                            .on(
                                    Hit.class,
                                    (guild, hit) -> guild.transact(because("gift")
                                            .mint(guild, "gold", 1)
                                            .adding(patron, Guild.DONORS_FIELD_NUMBER)));
                })
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", HOME);
                    sim.setStoreUnavailable(true);
                    List<Action> claims = new ArrayList<>();
                    for (int i = 0; i < 3; i++) {
                        claims.add(game.startAction(ann, (zone, me) -> {
                            zone.send(Group.named(Guild.class, "red"), ScriptedGame.hit(1));
                            return Verdict.accept()
                                    .ifCommitted(because("saga")
                                            .mint(me, "gold", 1)
                                            .adding(saga, Ranger.QUESTS_FIELD_NUMBER));
                        }));
                    }
                    sim.run(ofSeconds(1));
                    sim.setStoreUnavailable(false);
                    sim.run(ofSeconds(2));

                    assertThat(claims).extracting(Action::reason).containsExactly("", "", "no room in the state");
                    assertThat(ann.client().holdings().count("gold")).isEqualTo(2);
                    assertThat(new EntityLookup(sim)
                                    .group("scripted.v1.Guild", "red")
                                    .holdings()
                                    .count("gold"))
                            .isEqualTo(2);
                });
    }

    @Test
    void groupSavesAnEmptyTextAndAShorterList() {
        setup.run(1, sim -> {
            Group.Key red = Group.named(Guild.class, "red");
            SimPlayer ann = sim.join("ann", HOME);
            ByteString reformed = Guild.newBuilder().addDonors("b").build().toByteString();
            for (int number : List.of(1, 0)) {
                game.act(sim, ann, (zone, me) -> zone.send(red, ScriptedGame.hit(number)));
                sim.run(ofSeconds(1));
            }
            assertThat(new EntityLookup(sim).group("scripted.v1.Guild", "red").state())
                    .isEqualTo(reformed);

            sim.cluster.groups.forget(new ActorAddress.OfGroup("scripted.v1.Guild", "red"));

            assertThat(new EntityLookup(sim).group("scripted.v1.Guild", "red").state())
                    .isEqualTo(reformed);
        });
    }

    @Test
    void storedStatePatchThatClearsNothingIsMerged() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            Owner owner = Owner.character(ann.id());
            sim.restart(ofSeconds(1));
            Saves.Character.Builder save = Saves.Character.newBuilder();
            save.getStateBuilder()
                    .setKind("scripted.v1.Ranger")
                    .setFields(VETERAN.toByteString())
                    .setVersion(1);
            save.addAmendmentsBuilder()
                    .setNumber(1)
                    .setKind("scripted.v1.Ranger")
                    .setFields(NOVICE.toByteString());
            sim.database().execute(new Request.Open(owner, sim.nowMs(), 0));
            sim.database()
                    .execute(new Request.Save(
                            owner, sim.nowMs(), 1, save.build().toByteArray(), 0, List.of(), 0, sim.nowMs()));

            assertThat(ScriptedGame.stateOf(sim, sim.join("ann", HOME).id(), Ranger.class))
                    .isEqualTo(VETERAN.toBuilder().addQuests("b").build());
        });
    }

    @Test
    void fieldSetToZeroBesideAnotherIsSaved() {
        Game definition = rules -> {
            rules.players(Ranger.class);
            rules.onAction(RunAction.class, (zone, me, cue) -> {
                int left = me.state(Ranger.class).getLevel();
                return left == 0
                        ? Verdict.refuse("none left")
                        : Verdict.accept()
                                .ifCommitted(because("level")
                                        .mint(me, "gold", 100)
                                        .saving(Ranger.newBuilder()
                                                .setLevel(left - 1)
                                                .addQuests("sold")
                                                .build()));
            });
        };
        TestWorld.of(definition).run(world -> {
            TestPlayer ann = world.join("ann", HOME);
            ann.arrange(
                    (zone, me) -> me.setState(Ranger.newBuilder().setLevel(2).build()));
            for (int i = 0; i < 5; i++) {
                ann.act(RunAction.getDefaultInstance());
            }

            assertThat(ann.holdings().count("gold")).isEqualTo(200);
        });
    }

    @Test
    void onlyFieldsThatTheBuilderZeroedAreCleared() {
        Transaction why = because("why");
        Ranger zeroed = Ranger.newBuilder().setLevel(0).addQuests("a").build();

        assertThat(why.saving(zeroed).clearedFields()).containsExactly(Ranger.LEVEL_FIELD_NUMBER);
        assertThat(why.saving(Ranger.newBuilder().addQuests("a").build()).clearedFields())
                .isEmpty();
        assertThat(why.saving(Ranger.newBuilder().clearQuests().addQuests("a").build())
                        .clearedFields())
                .containsExactly(Ranger.QUESTS_FIELD_NUMBER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void messageThatMayHideAZeroIsRefused(boolean branch) {
        Transaction why = because("why");
        List<Runnable> calls = List.of(
                () -> why.saving(NOVICE),
                () -> {
                    Ranger.Builder aliased = Ranger.newBuilder().addQuests("a");
                    aliased.setLevel(0);
                    why.saving(aliased.build());
                },
                () -> why.saving((branch ? Ranger.newBuilder().setLevel(0) : Ranger.newBuilder())
                        .addQuests("a")
                        .build()),
                () -> why.saving(Ranger.newBuilder().mergeFrom(NOVICE).build()),
                () -> why.saving(Pilgrim.newBuilder()
                        .setCompanion(Boss.newBuilder().setDead(false).setRage(1))
                        .build()));

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run)
                        .hasMessageContaining("was set to zero or left out. Name the fields"));
    }

    @Test
    void invalidSavingOrAddingCallThrows() {
        Transaction why = because("why");

        assertThatThrownBy(() -> why.saving(Ranger.newBuilder().build()))
                .hasMessageContaining("does not say which fields");
        assertThatThrownBy(() -> why.saving(VETERAN, Ranger.LOOT_FIELD_NUMBER))
                .hasMessage("scripted.v1.Ranger.loot is not marked as saved");
        assertThatThrownBy(() -> why.saving(VETERAN, 99)).hasMessage("scripted.v1.Ranger has no field number 99");
        assertThatThrownBy(() -> why.adding(VETERAN, Ranger.LEVEL_FIELD_NUMBER))
                .hasMessageContaining("is no list or map");
        assertThatThrownBy(() ->
                        why.saving(VETERAN, Ranger.LEVEL_FIELD_NUMBER).saving(VoucherHolder.getDefaultInstance(), 1))
                .hasMessageContaining("cannot also save");
    }
}
