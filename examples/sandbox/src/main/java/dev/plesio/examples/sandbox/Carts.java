package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Alight;
import dev.plesio.examples.sandbox.v1.Board;
import dev.plesio.examples.sandbox.v1.Cart;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;

/** A cart carries a driver and a passenger, faster than they walk, and stays where it is left. */
final class Carts {
    static final double METRES_PER_SECOND = 10;

    private Carts() {}

    static void define(Rules rules) {
        rules.lasting(Cart.class);
        rules.npcs(Cart.class)
                .maxSpeed(METRES_PER_SECOND)
                .seat("front", new Vec3(0.5, 0, 0.8))
                .seat("back", new Vec3(-0.7, 0, 0.8));
        rules.onAction(
                Board.class,
                (zone, settler, board) -> Reach.of(zone, settler, board.getCart(), Cart.class, cart -> {
                    if (board.getDrive()) {
                        settler.drive(cart, "front");
                    } else {
                        settler.ride(cart, "back");
                    }
                    return Verdict.accept();
                }));
        rules.onAction(
                Alight.class,
                (zone, settler, alight) -> settler.dismount() ? Verdict.accept() : Verdict.refuse("not on a cart"));
    }
}
