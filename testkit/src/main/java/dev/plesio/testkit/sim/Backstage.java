package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.game.CommandType;
import dev.plesio.server.game.Deals;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.game.Guard;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Receipts;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a test's own rules in a simulation, as the game's are run. */
public final class Backstage {
    /** What a {@link dev.plesio.server.game.RuleLog} is told that such a rule is called. */
    public static final String RULE = "the test";

    private static final Mailbox SENDER = new Mailbox.OfChannel(RULE);

    private final Simulation sim;
    private long transactions;
    private long lastParcel;

    public Backstage(Simulation sim) {
        this.sim = sim;
    }

    /** Runs the simulation until the entity's zone has been able to run the rule. */
    public void runFor(long id, Rules.EntityRule<Subject> rule) {
        boolean[] ran = {false};
        sim.runUntil(() -> {
            if (sim.owned(id).or(() -> sim.cluster.transit.find(id)).isEmpty()) {
                throw new AssertionError("entity " + id + " was gone before the test's rule could run");
            }
            sim.owned(id)
                    .ifPresent(avatar -> sim.cluster.zones.step(
                            avatar.zone(), (zone, nowMs) -> ran[0] = zone.perform(RULE, id, rule, nowMs)));
            return ran[0];
        });
    }

    /**
     * Commits a transaction at once, and has its holders told.
     *
     * @throws AssertionError if it is refused
     */
    public void transact(Transaction transaction) {
        Deal deal = Deals.of(transaction, sim.cluster.rules.game(), "test-" + ++transactions, sim.nowMs());
        if (transaction.savedFields().isPresent()) {
            throw new IllegalArgumentException("only a rule for a player or a group can save state with a transaction");
        }
        commit(deal).ifPresent(reason -> {
            throw new AssertionError("the transaction did not commit: " + reason);
        });
    }

    /** Runs the rule for an operator's command, and commits its transaction at once. Returns why it is refused, if it is. */
    public Optional<String> command(Message command) {
        Gameplay game = sim.cluster.rules.game();
        String type = command.getDescriptorForType().getFullName();
        CommandType.Ruling ruling = game.command(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " was not declared with Rules.onCommand"))
                .judge(
                        command,
                        "test-" + ++transactions,
                        game,
                        new Guard(game.log(), sim.cluster.counters::count, 0),
                        sim.nowMs());
        if (ruling == null) {
            return Optional.of("the game's rule has failed");
        }
        return ruling.deal() == null ? Optional.ofNullable(ruling.refusal()) : commit(ruling.deal());
    }

    /** One of the game's own metrics. */
    public double metric(String name, Map<String, String> labels) {
        return sim.cluster.rules.game().meters().all().stream()
                .filter(meter -> meter.name().equals(name) && meter.labels().equals(labels))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("the game has no metric " + name + " with the labels " + labels))
                .read();
    }

    private Optional<String> commit(Deal deal) {
        Result result = sim.database().execute(new Request.Transact(deal, null));
        if (!(result instanceof Result.Committed)) {
            return Optional.of(Receipts.reason(deal, result));
        }
        for (Shipment news : Receipts.of(new Parcel.Transact(deal, null, null), result)) {
            Carriage parcels = new Carriage.Parcels(SENDER, List.of(new Parcel(++lastParcel, news.content())));
            if (news.to() instanceof Mailbox.OfPlayer player) {
                sim.cluster.players.deliver(player.id(), parcels);
            } else {
                sim.cluster.groups.deliver((Mailbox.OfGroup) news.to(), parcels);
            }
        }
        return Optional.empty();
    }

    /** Runs the rule at a position in the main world, at once. */
    public void runAt(Vec3 position, Rules.ZoneRule rule) {
        if (!sim.world().terrain().contains(position)) {
            throw new IllegalArgumentException(position + " is outside the world");
        }
        sim.cluster.zones.step(sim.world().grid().zoneAt(position), (zone, nowMs) -> zone.perform(RULE, rule, nowMs));
    }
}
