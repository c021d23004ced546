package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.TransactionMapper;
import dev.plesio.server.core.persistence.TransactionResults;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.rules.definition.CommandType;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a test's own rules in a simulation, as the game's are run. */
public final class TestRules {
    /** What a {@link dev.plesio.server.core.rules.runtime.RuleLog} is told that such a rule is called. */
    public static final String RULE = "the test";

    private static final ActorAddress SENDER = new ActorAddress.OfChannel(RULE);

    private final Simulation sim;
    private long transactions;
    private long lastActorMessage;

    public TestRules(Simulation sim) {
        this.sim = sim;
    }

    /** Runs the simulation until the entity's zone has been able to run the rule. */
    public void runFor(long id, Rules.EntityRule<Subject> rule) {
        boolean[] ran = {false};
        sim.runUntil(() -> {
            if (sim.owned(id).or(() -> sim.cluster.inTransit.find(id)).isEmpty()) {
                throw new AssertionError("entity " + id + " was gone before the test's rule could run");
            }
            sim.owned(id)
                    .ifPresent(entity -> sim.cluster.zones.step(
                            entity.zone(), (zone, nowMs) -> ran[0] = zone.perform(RULE, id, rule, nowMs)));
            return ran[0];
        });
    }

    /**
     * Commits a transaction at once, and has its holders told.
     *
     * @throws AssertionError if it is refused
     */
    public void transact(Transaction transaction) {
        StoreTransaction storeTransaction =
                TransactionMapper.of(transaction, sim.cluster.rules.game(), "test-" + ++transactions, sim.nowMs());
        if (transaction.savedFields().isPresent()) {
            throw new IllegalArgumentException("only a rule for a player or a group can save state with a transaction");
        }
        commit(storeTransaction).ifPresent(reason -> {
            throw new AssertionError("the transaction did not commit: " + reason);
        });
    }

    /** Runs the rule for an operator's command, and commits its transaction at once. Returns why it is refused, if it is. */
    public Optional<String> command(Message command) {
        GameDefinition game = sim.cluster.rules.game();
        String type = command.getDescriptorForType().getFullName();
        CommandType.Outcome outcome = game.command(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " was not declared with Rules.onCommand"))
                .judge(
                        command,
                        "test-" + ++transactions,
                        game,
                        new RuleSandbox(game.log(), sim.cluster.counters::count, 0),
                        sim.nowMs());
        if (outcome == null) {
            return Optional.of("the game's rule has failed");
        }
        return outcome.transaction() == null ? Optional.ofNullable(outcome.refusal()) : commit(outcome.transaction());
    }

    /** One of the game's own metrics. */
    public double metric(String name, Map<String, String> labels) {
        return sim.cluster.rules.game().gameMetrics().all().stream()
                .filter(meter -> meter.name().equals(name) && meter.labels().equals(labels))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("the game has no metric " + name + " with the labels " + labels))
                .read();
    }

    private Optional<String> commit(StoreTransaction transaction) {
        Result result = sim.database().execute(new Request.Transact(transaction, null));
        if (!(result instanceof Result.Committed)) {
            return Optional.of(TransactionResults.reason(transaction, result));
        }
        for (Envelope news : TransactionResults.of(new ActorMessage.Transact(transaction, null, null), result)) {
            ToAnyActor messages =
                    new ToAnyActor.Messages(SENDER, List.of(new ActorMessage(++lastActorMessage, news.content())));
            if (news.to() instanceof ActorAddress.OfPlayer player) {
                sim.cluster.players.deliver(player.id(), messages);
            } else {
                sim.cluster.groups.deliver((ActorAddress.OfGroup) news.to(), messages);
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
