package dev.plesio.testkit;

import dev.plesio.game.Game;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.testkit.farm.Barn;
import dev.plesio.testkit.farm.Bell;
import dev.plesio.testkit.farm.Farmer;
import dev.plesio.testkit.farm.Give;
import dev.plesio.testkit.farm.Goat;

/** The game with which the test kit's public API is tested. */
final class Farm implements Game {
    static Give giveTo(TestEntity other) {
        return Give.newBuilder().setTo(other.id()).build();
    }

    static Bell bell(int strokes) {
        return Bell.newBuilder().setStrokes(strokes).build();
    }

    @Override
    public void define(Rules rules) {
        rules.players(Farmer.class).maxSpeed(4).on(Give.class, (zone, farmer, give) -> {
            Farmer state = farmer.state(Farmer.class);
            farmer.setState(state.toBuilder().setApples(state.getApples() + 1).build());
        });
        rules.npcs(Goat.class).on(Give.class, (zone, goat, give) -> goat.remove());
        rules.groups(Barn.class).on(Barn.class, (barn, load) -> {
            barn.add(load.getFarmer());
            barn.setState(Barn.newBuilder()
                    .setApples(barn.state(Barn.class).getApples() + load.getApples())
                    .build());
        });
        rules.openToClients(Bell.class);
        rules.onAction(Give.class, (zone, farmer, give) -> {
            if (zone.find(give.getTo()).isEmpty()) {
                return Verdict.refuse("nobody there");
            }
            zone.send(give.getTo(), give);
            return Verdict.accept();
        });
    }
}
