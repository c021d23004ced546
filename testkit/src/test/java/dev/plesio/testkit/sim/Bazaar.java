package dev.plesio.testkit.sim;

import static dev.plesio.game.Transaction.because;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Place;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.store.Owner;
import dev.plesio.testkit.wilds.Band;
import dev.plesio.testkit.wilds.Errand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Traders who roam over small zones among wandering beasts, strike them and each other, and pay each other. */
final class Bazaar {
    private static final int SIDE = 96;
    private static final int TRADERS = 6;
    private static final int START_GOLD = 100;
    private static final Group.Key BAND = Group.named(Band.class, "bazaar");

    /** One action. If its payment commits, so does a receipt with its number, which the payer holds. */
    private record Deed(int number, SimPlayer by, Action action) {}

    final Wilds wilds = new Wilds();
    final Setup setup = wilds.setup(kinds -> {
                kinds.rules()
                        .onZoneStart(zone ->
                                zone.places("den").forEach(den -> zone.spawn(Wilds.beast("wolf"), den.centre())));
                kinds.beasts().every(Duration.ofSeconds(3), (zone, beast) -> beast.walkTo(anywhere(zone.random())));
            })
            .with("world.zone-size=32", "view.radius=20", "view.margin=4")
            .on(
                    Terrain.drawn(Collections.nCopies(SIDE, ".".repeat(SIDE)).toArray(String[]::new)),
                    den(16, 16),
                    den(48, 48),
                    den(80, 48));

    final List<SimPlayer> traders = new ArrayList<>();

    /** The numbers that the band has been sent. */
    final List<Integer> tallied = new ArrayList<>();

    private final List<Deed> deeds = new ArrayList<>();
    private boolean trading;

    /** From now on, a trader acts every 200 ms. */
    void open(Simulation sim) {
        Stream.of(traders, tallied, deeds).forEach(List::clear);
        Backstage backstage = new Backstage(sim);
        for (int i = 0; i < TRADERS; i++) {
            SimPlayer trader = sim.join("trader" + i, anywhere(sim.random()));
            trader.link().setRedialling(true);
            backstage.transact(because("start").mint(Holder.character(trader.id()), "gold", START_GOLD));
            trader.roam(30);
            traders.add(trader);
        }
        trading = true;
        sim.timeline.every(() -> 200, () -> trading && trade(sim));
    }

    void close() {
        trading = false;
    }

    /** Of all actions so far. */
    List<Integer> numbers() {
        return deeds.stream().map(Deed::number).toList();
    }

    List<Action.Status> statuses() {
        return deeds.stream().map(deed -> deed.action.status()).toList();
    }

    /** No gold is made or lost, each verdict tells the truth, no action counts twice, and each client knows what it holds. */
    void checkBooks(Simulation sim) {
        Map<SimPlayer, Holdings> held = new HashMap<>();
        traders.forEach(trader -> held.put(trader, new Census(sim).holdings(Owner.character(trader.id()))));
        assertThat(held.values().stream()
                        .mapToLong(purse -> purse.count("gold"))
                        .sum())
                .isEqualTo(TRADERS * START_GOLD);
        for (Deed deed : deeds) {
            long receipts = held.get(deed.by).count("receipt" + deed.number);
            boolean paid = deed.action.status() == Action.Status.ACCEPTED;
            boolean unpaid = deed.action.reason().contains("not enough");
            assertThat(receipts).as("receipts for %s", deed).isBetween(paid ? 1L : 0L, unpaid ? 0L : 1L);
        }
        assertThat(statuses()).contains(Action.Status.ACCEPTED);
        assertThat(deeds).noneMatch(deed -> deed.action.status() == Action.Status.PENDING);
        traders.forEach(trader -> assertThat(trader.client().holdings()).isEqualTo(held.get(trader)));
    }

    private boolean trade(Simulation sim) {
        SimPlayer by = traders.get(sim.random().nextInt(TRADERS));
        long payee = traders.get(sim.random().nextInt(TRADERS)).id();
        List<Long> ids = new Census(sim).all().stream().map(Census.Entry::id).toList();
        if (by.isPlaying() && !ids.isEmpty()) {
            long target = ids.get(sim.random().nextInt(ids.size()));
            int number = deeds.size();
            int price = sim.random().nextInt(1, 60);
            Errand tally = wilds.errand(Group.class, (context, band) -> tallied.add(number));
            deeds.add(new Deed(number, by, wilds.begin(by, (zone, player) -> {
                zone.send(target, Wilds.hit(number));
                zone.send(BAND, tally);
                return Verdict.accept()
                        .ifCommitted(because("pay")
                                .move(player, Holder.character(payee), "gold", price)
                                .mint(player, "receipt" + number, 1));
            })));
        }
        return true;
    }

    private static Vec3 anywhere(RandomGenerator random) {
        return Vec3.of(random.nextDouble(1, SIDE - 1), random.nextDouble(1, SIDE - 1));
    }

    private static Place den(double x, double y) {
        return new Place("den", "", Vec3.of(x, y), 1, 1, Map.of());
    }
}
