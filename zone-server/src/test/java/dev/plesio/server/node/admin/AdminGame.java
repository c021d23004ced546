package dev.plesio.server.node.admin;

import dev.plesio.game.Game;
import dev.plesio.game.Holder;
import dev.plesio.game.Metrics;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Samples;
import java.util.Map;

/** A game with a little of all that the admin port shows. */
final class AdminGame implements Game {
    /** More than one answer lists, and more than one message between nodes holds. */
    static final int CROWD = 2_100;

    /** The zones there are awake only if a test sends a player. */
    static final Vec3 CROWDED = Vec3.of(200, 200);

    @Override
    public void define(Rules rules) {
        Metrics.Counter joins =
                rules.metrics().counter("joins", "Players who joined.", Map.of("door", "the \"front\""));
        Metrics.Histogram gifts = rules.metrics().histogram("gift_coins", "The size of gifts.", 10, 100);
        rules.metrics().gauge("season", "The present season.", () -> 7);
        rules.queryRange(0);
        rules.players(Samples.Hero.class);
        rules.npcs(Samples.Plain.class);
        rules.onJoin((zone, player) -> {
            joins.increment();
            player.setState(Samples.Hero.newBuilder()
                    .setPurse(Samples.Purse.newBuilder().setCoins(3))
                    .build());
            player.join("guild");
            player.follow(17);
            for (int i = 0; i < CROWD && player.name().equals("shepherd"); i++) {
                zone.spawn(Samples.Plain.newBuilder().setText("sheep").build(), CROWDED.plus(Vec3.of(i % 50, 0)))
                        .setVisibility(Visibility.NOBODY);
            }
        });
        rules.onAction(Samples.Knock.class, (zone, player, knock) -> switch (player.name()) {
            case "vandal" -> throw new IllegalStateException("a bug that the test has planted");
            case "stranger" -> Verdict.refuse("nobody home");
            default -> Verdict.accept();
        });
        rules.onCommand(Samples.Gift.class, gift -> {
            gifts.record((double) gift.getCoins());
            Holder holder = Holder.character(gift.getCharacter());
            Transaction why = Transaction.because(gift.getNote());
            return gift.getCoins() == 0
                    ? Verdict.refuse("no coins")
                    : Verdict.accept()
                            .withReply(
                                    Samples.Plain.newBuilder().setText("thanks").build())
                            .ifCommitted(
                                    gift.getCoins() > 0
                                            ? why.mint(holder, "coins", gift.getCoins())
                                            : why.burn(holder, "coins", -gift.getCoins()));
        });
    }
}
