package meadow;

import dev.plesio.game.*;

public final class Meadow implements Game {
    @Override
    public void define(Rules rules) {
        rules.map(World.MAIN, "meadow.tmx");
        Kind<Player> shepherds = rules.players(Shepherd.class);
        shepherds.maxSpeed(5);
        rules.onAction(Whistle.class, Meadow::whistle);
        Flock.define(rules, shepherds);
    }

    private static Verdict whistle(Zone zone, Player player, Whistle whistle) {
        Shepherd state = player.state(Shepherd.class);
        if (zone.nowMs() < state.getNextWhistleMs()) {
            return Verdict.refuse("out of breath");
        }
        player.setState(state.toBuilder().setNextWhistleMs(zone.nowMs() + 2_000).build());
        return Verdict.accept();
    }
}
