package dev.plesio.testkit.sim;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.game.Page;
import dev.plesio.game.Query;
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
import dev.plesio.server.core.records.RecordMapper;
import dev.plesio.server.core.rules.definition.CommandType;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs rules, transactions and commands that a test supplies, in the same way as the game's own. */
public final class TestRules {
    /** The name under which such a rule appears in the {@link dev.plesio.server.core.rules.supervision.RuleLog}. */
    public static final String RULE = "the test";

    private static final ActorAddress SENDER = new ActorAddress.OfChannel(RULE);

    private final Simulation sim;
    private long transactions;
    private long lastActorMessage;

    public TestRules(Simulation sim) {
        this.sim = sim;
    }

    /** Runs a rule on an entity. If the entity is in a hand-off, the simulation first runs until it has arrived. */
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
     * Commits a transaction at once, and notifies the holders.
     *
     * @throws AssertionError if it is refused
     */
    public void transact(Transaction transaction) {
        StoreTransaction storeTransaction = TransactionMapper.of(
                transaction,
                sim.cluster.config.game(),
                TransactionMapper.World.NONE,
                "test-" + ++transactions,
                sim.nowMs());
        if (transaction.savedFields().isPresent()) {
            throw new IllegalArgumentException("only a rule for a player or a group can save state with a transaction");
        }
        commit(storeTransaction).ifPresent(reason -> {
            throw new AssertionError("the transaction did not commit: " + reason);
        });
    }

    /** Runs the rule for an admin command, and commits its transaction at once. Returns the reason if it is refused. */
    public Optional<String> command(Message command) {
        GameDefinition game = sim.cluster.config.game();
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

    public <R extends Message> Page<R> read(Query<R> query) {
        GameDefinition game = sim.cluster.config.game();
        try {
            Records.Page stored = sim.database().read(RecordMapper.of(query, game));
            return RecordMapper.decode(
                    RecordMapper.migrated(stored, game), query.table().type());
        } catch (StoreException | InvalidProtocolBufferException e) {
            throw new AssertionError("the records cannot be read", e);
        }
    }

    /** Reads one of the game's own metrics. */
    public double metric(String name, Map<String, String> labels) {
        return sim.cluster.config.game().gameMetrics().all().stream()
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
        for (Envelope update : TransactionResults.of(
                new ActorMessage.Transact(transaction, null, List.of(), null, "the test"), result)) {
            ToAnyActor messages =
                    new ToAnyActor.Messages(SENDER, List.of(new ActorMessage(++lastActorMessage, update.content())));
            if (update.to() instanceof ActorAddress.OfPlayer player) {
                sim.cluster.players.deliver(player.id(), messages);
            } else {
                sim.cluster.groups.deliver((ActorAddress.OfGroup) update.to(), messages);
            }
        }
        return Optional.empty();
    }

    /** Runs a rule at once in the main world's zone at a position. */
    public void runAt(Vec3 position, Rules.ZoneRule rule) {
        if (!sim.world().terrain().contains(position)) {
            throw new IllegalArgumentException(position + " is outside the world");
        }
        if (!sim.cluster.hasWorldStates()) {
            sim.runUntil(sim.cluster::hasWorldStates);
        }
        sim.cluster.zones.step(sim.world().grid().zoneAt(position), (zone, nowMs) -> zone.perform(RULE, rule, nowMs));
    }
}
