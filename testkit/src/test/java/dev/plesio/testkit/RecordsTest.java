package dev.plesio.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Action;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Page;
import dev.plesio.game.Row;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.realm.Board;
import dev.plesio.testkit.realm.Citizen;
import dev.plesio.testkit.realm.Claim;
import dev.plesio.testkit.realm.Entry;
import dev.plesio.testkit.realm.Letter;
import dev.plesio.testkit.realm.Post;
import dev.plesio.testkit.realm.Register;
import dev.plesio.testkit.realm.ShowBoard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A leaderboard, mail and unique names, through the game's API. */
class RecordsTest {
    private static final Table<Entry> KILLS = Table.named(Entry.class, "kills");
    private static final Table<Entry> NAMES = Table.named(Entry.class, "names");
    private static final Vec3 WEST = Vec3.of(120, 60);
    private static final Vec3 EAST = Vec3.of(140, 60);

    private static final Game REALM = rules -> {
        rules.records(Entry.class);
        rules.records(Letter.class);
        rules.onQuery(
                ShowBoard.class,
                Entry.class,
                (zone, player, show) -> KILLS.highest(2).from(show.getCursor()).with(KILLS.rowOf(player.id())),
                (zone, player, show, page) -> Verdict.accept().withReply(boardOf(page)));
        rules.onAction(Post.class, (zone, player, post) -> {
            Row.Key<Letter> letter = inbox(post.getTo()).newRow(zone);
            return Verdict.accept()
                    .ifCommitted(Transaction.because("post")
                            .insert(
                                    letter,
                                    Letter.newBuilder()
                                            .setText("from " + player.name())
                                            .build())
                            .move(player, letter, "gold", post.getGold()));
        });
        rules.onAction(Claim.class, (zone, player, claim) -> {
            Row.Key<Letter> letter = inbox(player.id()).row(claim.getLetter());
            return Verdict.accept()
                    .ifCommitted(
                            Transaction.because("claim").moveAll(letter, player).delete(letter));
        });
        rules.onAction(
                Register.class,
                (zone, player, register) -> Verdict.accept()
                        .ifCommitted(Transaction.because("name")
                                .burn(player, "gold", 1)
                                .insert(
                                        NAMES.rowIgnoringCase(register.getName())
                                                .ownedBy(player.id()),
                                        entry(register.getName()))));
    };

    @Test
    void leaderboardComesInPagesWithThePlayersOwnRank() {
        TestWorld.of(REALM).run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            world.transact(Transaction.because("season")
                    .put(KILLS.row("a"), entry("Ada"), 9)
                    .put(KILLS.row("b"), entry("Bo"), 5)
                    .put(KILLS.row("c"), entry("Cy"), 5)
                    .addScore(KILLS.rowOf(ann.id()), entry("Ann"), 1)
                    .addScore(KILLS.rowOf(ann.id()), entry("Ann"), 2));

            Board first =
                    ann.act(ShowBoard.getDefaultInstance()).reply(Board.class).orElseThrow();
            Board second = ann.act(
                            ShowBoard.newBuilder().setCursor(first.getNext()).build())
                    .reply(Board.class)
                    .orElseThrow();

            assertThat(first.getLinesList()).containsExactly("1 Ada 9", "2 Cy 5");
            assertThat(first.getOwnRank()).isEqualTo(4);
            assertThat(second.getLinesList()).containsExactly("2 Bo 5", "4 Ann 3");
            assertThat(second.getNext()).isEmpty();
        });
    }

    @Test
    void letterWaitsForAnOfflinePlayerAndIsClaimedOnce() {
        TestWorld.of(REALM).seeds(3).run(world -> {
            TestPlayer away = world.join("bob", EAST);
            away.leave();
            TestPlayer ann = world.join("ann", WEST);
            world.transact(gold(ann, 10));
            world.setLossy(true);

            assertThat(ann.act(post(away.id(), 7)).status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(ann.act(post(away.id(), 7)).reason()).isEqualTo("not enough gold");
            assertThat(ann.act(post(away.id() ^ 1, 1)).reason()).isEqualTo("no such character");
            world.setLossy(false);
            world.restart(Duration.ofMinutes(1));
            TestPlayer bob = world.join("bob");
            List<Row<Letter>> letters = world.read(inbox(bob.id()).highest(9)).rows();
            assertThat(letters).singleElement().satisfies(letter -> {
                assertThat(letter.data().getText()).isEqualTo("from ann");
                assertThat(letter.holdings().count("gold")).isEqualTo(7);
            });

            Claim claim =
                    Claim.newBuilder().setLetter(letters.get(0).key().name()).build();
            bob.client().messages().send(claim);
            world.run(Duration.ofMillis(world.random().nextInt(60)));
            world.killNodeOf(bob);

            assertThat(bob.act(claim).reason()).isEqualTo("no such record");
            assertThat(List.of(ann.holdings().count("gold"), bob.holdings().count("gold")))
                    .containsExactly(3L, 7L);
            assertThat(world.read(inbox(bob.id()).highest(9)).total()).isZero();
        });
    }

    @Test
    void nameWithADefaultIgnorableCodePointIsTheSameName() {
        IntStream.of(0xAD, 0x34F, 0x115F, 0x17B4, 0x180B, 0x2065, 0x3164, 0xFE0F, 0xFFA0, 0xFFF0, 0x1D173, 0xE0100)
                .forEach(point -> assertThat(NAMES.rowIgnoringCase("Tom" + Character.toString(point)))
                        .isEqualTo(NAMES.rowIgnoringCase("tom")));
    }

    @Test
    void ofTwoPlayersWhoWantOneNameOneGetsItAndOnlyThatOnePays() {
        TestWorld.of(REALM).seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            world.transact(gold(ann, 1));
            world.transact(gold(bob, 1));

            Action anns = ann.client().messages().send(register("Straße"));
            Action bobs = bob.client().messages().send(register(" STRA\u200BSSE"));

            assertThat(Stream.of(ann.await(anns), bob.await(bobs)).map(Action::reason))
                    .containsExactlyInAnyOrder("", "already taken");
            TestPlayer winner = anns.reason().isEmpty() ? ann : bob;
            assertThat(world.read(NAMES.rowIgnoringCase("ｓtrasse").find()).found())
                    .hasValueSatisfying(row -> assertThat(row.key().owner()).isEqualTo(winner.id()));
            assertThat(winner.holdings().count("gold")).isZero();
            assertThat((winner.equals(ann) ? bob : ann).holdings().count("gold"))
                    .isEqualTo(1);
        });
    }

    @Test
    void playersNpcsAndGroupsReadWhatTheyHaveJustWritten() {
        List<Long> scores = new ArrayList<>();
        Transaction kill = Transaction.because("kill").addScore(KILLS.row("all"), entry("All"), 1);
        Game game = rules -> {
            REALM.define(rules);
            rules.players(Citizen.class)
                    .onPage(Entry.class, Entry.class, (zone, player, asked, page) -> scores.add(scoreIn(page)));
            rules.npcs(Letter.class)
                    .on(Entry.class, (zone, npc, entry) -> {
                        zone.transact(kill);
                        zone.read(KILLS.row("all").find(), entry);
                    })
                    .onPage(Entry.class, Entry.class, (zone, npc, asked, page) -> scores.add(scoreIn(page)));
            rules.groups(Board.class)
                    .on(Entry.class, (group, entry) -> {
                        group.transact(kill);
                        group.read(KILLS.row("all").find(), entry);
                    })
                    .onPage(Entry.class, Entry.class, (group, asked, page) -> scores.add(scoreIn(page)));
        };
        TestWorld.of(game).run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestNpc npc = world.spawn(Letter.getDefaultInstance(), EAST);

            ann.arrange((zone, player) -> {
                zone.transact(kill);
                zone.read(KILLS.row("all").find(), entry(""));
            });
            ann.arrange((zone, player) -> zone.send(npc.id(), entry("")));
            ann.arrange((zone, player) -> zone.send(Group.named(Board.class, "scribes"), entry("")));

            assertThat(scores).containsExactly(1L, 2L, 3L);
        });
    }

    @Test
    void oldRecordsAreMigratedAsTheyAreReadAndNewerOnesFailTheRead() {
        Game second = rules -> {
            REALM.define(rules);
            rules.version(2, 2);
            rules.onMigrate(Entry.class, (saved, version) -> entry(saved.getName() + " of version " + version));
        };
        List<String> failures = new ArrayList<>();
        TestWorld.of(REALM)
                .onRuleFailure((rule, problem) -> failures.add(problem.getMessage()))
                .run(world -> {
                    world.transact(Transaction.because("old").put(KILLS.row("a"), entry("Ada"), 2));
                    world.restart(Duration.ZERO, second);
                    world.transact(Transaction.because("new").put(KILLS.row("b"), entry("Bo"), 1));

                    assertThat(world.join("ann")
                                    .act(ShowBoard.getDefaultInstance())
                                    .reply(Board.class)
                                    .orElseThrow()
                                    .getLinesList())
                            .containsExactly("1 Ada of version 1 2", "2 Bo 1");

                    world.restart(Duration.ZERO, REALM);
                    assertThat(world.join("bob")
                                    .act(ShowBoard.getDefaultInstance())
                                    .reason())
                            .isEqualTo("a record cannot be loaded");
                    assertThat(failures).containsExactly("version 2 of the game has saved this, and this is version 1");
                });
    }

    @Test
    void queryIsRefusedWhileTheStoreIsAway() {
        TestWorld.of(REALM).run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            world.setStoreAway(true);

            assertThat(ann.act(ShowBoard.getDefaultInstance()).reason()).startsWith("the store ");
        });
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> KILLS.highest(101)).hasMessage("a page has 0 to 100 rows, and not 101");
        assertThatThrownBy(() -> KILLS.highest(1).from("x")).hasMessageStartingWith("a cursor is");
        assertThatThrownBy(() -> KILLS.highest(1).with(NAMES.row("a"))).hasMessageContaining("is in another");
        assertThatThrownBy(() -> KILLS.row("a".repeat(65))).hasMessage("a row's key has 1 to 64 characters");
        assertThatThrownBy(() -> inbox(0)).hasMessageContaining("only a player can own records");
        TestWorld.of(REALM).run(world -> {
            Transaction large = Transaction.because("large").put(KILLS.row("a"), entry("x".repeat(4_096)));
            assertThatThrownBy(() -> world.transact(large)).hasMessageStartingWith("a record has at most 4096 bytes");
            assertThatThrownBy(() -> world.read(Table.of(Board.class).highest(1)))
                    .hasMessage("realm.v1.Board was not declared with Rules.records");
        });
    }

    private static Board boardOf(Page<Entry> page) {
        Board.Builder board = Board.newBuilder().setNext(page.next());
        page.rows().forEach(row -> board.addLines(row.rank() + " " + row.data().getName() + " " + row.score()));
        return board.setOwnRank(page.found().map(Row::rank).orElse(0L)).build();
    }

    private static long scoreIn(Page<Entry> page) {
        return page.found().orElseThrow().score();
    }

    private static Table<Letter> inbox(long player) {
        return Table.ofPlayer(Letter.class, player);
    }

    private static Transaction gold(TestPlayer player, long count) {
        return Transaction.because("test").mint(Holder.character(player.id()), "gold", count);
    }

    private static Entry entry(String name) {
        return Entry.newBuilder().setName(name).build();
    }

    private static Post post(long to, long gold) {
        return Post.newBuilder().setTo(to).setGold(gold).build();
    }

    private static Register register(String name) {
        return Register.newBuilder().setName(name).build();
    }
}
