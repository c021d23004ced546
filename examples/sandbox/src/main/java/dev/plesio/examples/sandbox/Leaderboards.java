package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Leaderboard;
import dev.plesio.examples.sandbox.v1.ShowBoard;
import dev.plesio.examples.sandbox.v1.Standing;
import dev.plesio.game.Page;
import dev.plesio.game.Player;
import dev.plesio.game.Row;
import dev.plesio.game.Rules;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;

/** Ranks the settlers by the walls that they have standing. */
final class Leaderboards {
    private static final Table<Standing> WALLS = Table.of(Standing.class);
    private static final int TOP = 10;

    private Leaderboards() {}

    static void define(Rules rules) {
        rules.records(Standing.class);
        rules.onQuery(
                ShowBoard.class,
                Standing.class,
                (zone, settler, show) -> WALLS.highest(TOP).with(WALLS.rowOf(settler.id())),
                (zone, settler, show, page) -> Verdict.accept().withReply(boardOf(page)));
    }

    /** Has a transaction also change a settler's score. */
    static Transaction count(Transaction transaction, Player settler, int walls) {
        return transaction.addScore(
                WALLS.rowOf(settler.id()),
                Standing.newBuilder().setName(settler.name()).build(),
                walls);
    }

    private static Leaderboard boardOf(Page<Standing> page) {
        Leaderboard.Builder board =
                Leaderboard.newBuilder().setOwnRank(page.found().map(Row::rank).orElse(0L));
        page.rows()
                .forEach(row ->
                        board.addTopBuilder().setName(row.data().getName()).setWalls(row.score()));
        return board.build();
    }
}
