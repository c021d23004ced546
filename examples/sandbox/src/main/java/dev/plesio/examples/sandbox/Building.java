package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Build;
import dev.plesio.examples.sandbox.v1.Cart;
import dev.plesio.examples.sandbox.v1.Chest;
import dev.plesio.examples.sandbox.v1.Demolish;
import dev.plesio.examples.sandbox.v1.Wall;
import dev.plesio.game.Entity;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;

/** Paying for a thing and placing it are one transaction, and so are removing a wall and its refund. */
final class Building {
    static final int STONE_EACH = 2;

    private Building() {}

    static void define(Rules rules) {
        rules.lasting(Wall.class);
        rules.npcs(Wall.class).solid(1, 1, 2.5);
        rules.onAction(Build.class, Building::build);
        rules.onAction(
                Demolish.class,
                (zone, settler, demolish) ->
                        Reach.of(zone, settler, demolish.getWall(), Wall.class, wall -> demolish(settler, wall)));
    }

    private static Verdict build(Zone zone, Player settler, Build build) {
        Vec3 spot = Vec3.of(build.getX(), build.getY());
        if (!(settler.position().groundDistanceTo(spot) <= Reach.METRES)) {
            return Reach.TOO_FAR;
        }
        if (!zone.isOpen(spot)) {
            return Verdict.refuse("the spot is taken");
        }
        long owner = settler.id();
        Transaction paid = Transaction.because("build").burn(settler, Sandbox.STONE, STONE_EACH);
        return switch (build.getThing()) {
            case THING_WALL ->
                Verdict.accept()
                        .ifCommitted(Leaderboards.count(
                                paid.spawn(Wall.newBuilder().setOwner(owner).build(), spot), settler, 1));
            case THING_CHEST ->
                Verdict.accept()
                        .ifCommitted(
                                paid.spawn(Chest.newBuilder().setOwner(owner).build(), spot));
            case THING_CART ->
                Verdict.accept()
                        .ifCommitted(
                                paid.spawn(Cart.newBuilder().setOwner(owner).build(), spot));
            default -> Verdict.refuse("there is no such thing");
        };
    }

    private static Verdict demolish(Player settler, Entity wall) {
        if (wall.state(Wall.class).getOwner() != settler.id()) {
            return Verdict.refuse("not yours");
        }
        Transaction refund = Transaction.because("demolish").remove(wall).mint(settler, Sandbox.STONE, STONE_EACH);
        return Verdict.accept().ifCommitted(Leaderboards.count(refund, settler, -1));
    }
}
