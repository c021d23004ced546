package dev.plesio.examples.sandbox;

import com.google.protobuf.Message;
import dev.plesio.client.Replica;
import dev.plesio.client.State;
import dev.plesio.client.bot.Bot;
import dev.plesio.examples.sandbox.v1.Cart;
import dev.plesio.examples.sandbox.v1.Chest;
import dev.plesio.examples.sandbox.v1.Coin;
import dev.plesio.examples.sandbox.v1.Wall;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a settler owns around its home, as its client sees it.
 *
 * @param chestCoins the coins in its chest, or -1 while it has a chest that it has not opened
 */
record Estate(
        List<Replica> walls,
        List<Replica> chests,
        List<Replica> carts,
        List<Replica> coins,
        long chestCoins,
        Holdings holdings) {
    private static final double RADIUS_M = 12;

    /** The sums that no action of a {@link SettlerBot} changes. */
    record Worth(long stone, long coins) {}

    static Estate of(Bot bot, Vec3 home) {
        long self = bot.avatar().id();
        List<Replica> own = Stream.concat(bot.client().replicas().stream(), bot.client().solids().stream())
                .filter(each -> ownerOf(each.state()) == self && each.position().groundDistanceTo(home) < RADIUS_M)
                .toList();
        List<Replica> chests = ofKind(own, Chest.class);
        long chestCoins = chests.isEmpty()
                ? 0
                : bot.client()
                        .opened()
                        .filter(opened -> opened.entity() == chests.get(0).id())
                        .map(opened -> opened.holdings().count(Sandbox.COIN))
                        .orElse(-1L);
        return new Estate(
                ofKind(own, Wall.class),
                chests,
                ofKind(own, Cart.class),
                ofKind(own, Coin.class),
                chestCoins,
                bot.holdings());
    }

    Worth worth() {
        int built = walls.size() + chests.size() + carts.size();
        return new Worth(
                holdings.count(Sandbox.STONE) + (long) built * Building.STONE_EACH,
                holdings.count(Sandbox.COIN) + chestCoins + coins.size());
    }

    private static List<Replica> ofKind(List<Replica> all, Class<? extends Message> kind) {
        return all.stream().filter(each -> each.state().as(kind).isPresent()).toList();
    }

    private static long ownerOf(State state) {
        return state.as(Wall.class)
                .map(Wall::getOwner)
                .or(() -> state.as(Chest.class).map(Chest::getOwner))
                .or(() -> state.as(Cart.class).map(Cart::getOwner))
                .or(() -> state.as(Coin.class).map(Coin::getOwner))
                .orElse(0L);
    }
}
