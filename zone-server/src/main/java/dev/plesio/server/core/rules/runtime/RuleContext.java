package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Context;
import dev.plesio.game.Group;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.TransactionMapper;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The context of one run of one rule, in a zone or a group. It collects what the rule sends, which is discarded if the
 * rule fails.
 */
abstract class RuleContext implements Context {
    private static final int MAX_MESSAGES = 4_096;

    final GameDefinition game;

    /** When the rule's cause reached the cluster. The latency target is measured from then. */
    final long arrivalMs;

    /** The rule's name, which what it sends carries for the log. */
    String rule = "";

    private final RandomGenerator random;
    private final long nowMs;
    private @Nullable Effects effects;
    private @Nullable Cause cause;
    private long causeId;
    private int transactions;
    private boolean ended;

    RuleContext(GameDefinition game, RandomGenerator random, long arrivalMs, long nowMs) {
        this.game = game;
        this.arrivalMs = arrivalMs;
        this.random = random;
        this.nowMs = nowMs;
    }

    /** The address of the actor that tracks an entity. */
    abstract ActorAddress trackerOf(long entity);

    /**
     * Records that the rule's entity or group is waiting for an answer. Null if its kind has no rule for that answer.
     */
    abstract ActorMessage.@Nullable ReplyTo await(EncodedMessage question);

    /** The actor that sends this rule's transactions to the database. */
    abstract ActorAddress transactionSender();

    /** The state of the rule's entity or group. Throws if a transaction cannot save it. */
    abstract Message savedState();

    /** The sequence number of the last state patch that was applied to that state. */
    abstract long lastPatch();

    /** Sets the id of the rule's {@link Cause}. With zero, or without this call, the cause gets a random id. */
    final void causedBy(long id) {
        causeId = id;
    }

    long causeId() {
        return causeId != 0 ? causeId : Cause.hash(nowMs, random.nextLong());
    }

    /** Created lazily, since only a rule that sends a message, sets a timer or asks a question needs it. */
    final Cause cause() {
        if (cause == null) {
            cause = new Cause(causeId());
        }
        return cause;
    }

    /** Made on demand, since most rules have none. */
    final Effects effects() {
        if (effects == null) {
            effects = new Effects();
        }
        return effects;
    }

    final boolean hasEffects() {
        return effects != null;
    }

    final ClientMessageEncoder encoder() {
        return new ClientMessageEncoder(game, arrivalMs, nowMs);
    }

    /** The prefix of this run's idempotency keys. It is the same for every run with the same cause, and unique
     * otherwise.
     */
    String idempotencyPrefix() {
        return Long.toHexString(cause().id) + "-"
                + Integer.toHexString(transactionSender().toString().hashCode());
    }

    @Override
    public final long nowMs() {
        return nowMs;
    }

    @Override
    public final RandomGenerator random() {
        return random;
    }

    @Override
    public final void send(long entity, Message message) {
        send(trackerOf(entity), entity, game.kinds().encodeForRule(message), null);
    }

    @Override
    public final void send(Group.Key group, Message message) {
        send(game.kinds().addressOf(group), 0, game.kinds().encodeForRule(message), null);
    }

    @Override
    public final void ask(long entity, Message question) {
        ask(trackerOf(entity), entity, game.kinds().encodeForRule(question));
    }

    @Override
    public final void ask(Group.Key group, Message question) {
        ask(game.kinds().addressOf(group), 0, game.kinds().encodeForRule(question));
    }

    private void ask(ActorAddress address, long entity, EncodedMessage question) {
        send(address, entity, question, replyToOf(question));
    }

    private void send(
            ActorAddress address, long entity, EncodedMessage message, ActorMessage.@Nullable ReplyTo replyTo) {
        long recipient =
                address instanceof ActorAddress.OfGroup group ? Cause.hash(group.kind() + "/" + group.name()) : entity;
        addEnvelope(
                address,
                new ActorMessage.RuleMessage(entity, cause().derive(message, recipient), message, replyTo, rule));
    }

    private ActorMessage.ReplyTo replyToOf(EncodedMessage question) {
        ActorMessage.ReplyTo replyTo = await(question);
        if (replyTo == null) {
            throw new IllegalStateException("only a kind with an onAnswer rule for " + question.type() + " can ask it");
        }
        return replyTo;
    }

    @Override
    public final void transact(Transaction transaction) {
        start(transaction, nextIdempotencyKey(), null);
    }

    @Override
    public final void transact(Transaction transaction, Message question) {
        transact(transaction, nextIdempotencyKey(), question);
    }

    final void transact(Transaction transaction, String idempotencyKey, Message question) {
        start(transaction, idempotencyKey, replyToOf(EncodedMessage.of(question)));
    }

    private String nextIdempotencyKey() {
        return idempotencyPrefix() + "-" + transactions++;
    }

    private void start(Transaction transaction, String idempotencyKey, ActorMessage.@Nullable ReplyTo replyTo) {
        StoreTransaction storeTransaction = TransactionMapper.of(transaction, game, idempotencyKey, nowMs);
        EncodedMessage statePatch = transaction.savedFields().isEmpty()
                ? null
                : StatePatches.pack(
                        StatePatches.of(transaction, storeTransaction.attempt(), savedState(), lastPatch()));
        addEnvelope(transactionSender(), new ActorMessage.Transact(storeTransaction, statePatch, replyTo, rule));
    }

    @Override
    public final void call(Message request) {
        EncodedMessage encoded = EncodedMessage.of(request);
        Rules.Work<Message> work = game.workFor(encoded.type());
        requireRoom();
        effects()
                .calls
                .add(new Effects.Call("the call " + encoded.type(), () -> work.perform(request), await(encoded)));
    }

    @Override
    public final void deliver(long player, Message message) {
        if (NpcIds.isNpc(player)) {
            throw new IllegalArgumentException("an NPC has no client to deliver to");
        }
        sendToClient(
                player, encoder().of(encoder().fromRules(message, Wire.Scope.SCOPE_REMOTE, Wire.Scope.SCOPE_PRIVATE)));
    }

    @Override
    public final void publish(String channel, Message message) {
        sendToChannel(
                channel,
                encoder()
                        .of(encoder()
                                .fromRules(message, Wire.Scope.SCOPE_GLOBAL)
                                .setChannel(ClientMessageEncoder.checked(channel))));
    }

    @Override
    public final void announce(Message message) {
        sendToChannel("", encoder().of(encoder().fromRules(message, Wire.Scope.SCOPE_GLOBAL)));
    }

    void sendToClient(long player, ClientMessage clientMessage) {
        addEnvelope(new ActorAddress.OfPlayer(player), new ActorMessage.ForClient(clientMessage, rule));
    }

    void sendToChannel(String channel, ClientMessage clientMessage) {
        addEnvelope(new ActorAddress.OfChannel(channel), new ActorMessage.ForClient(clientMessage, rule));
    }

    final void addEnvelope(ActorAddress to, ActorMessage.Content content) {
        requireRoom();
        effects().envelopes.add(new Envelope(to, content));
    }

    /** Sends the rule's reply, if the message was a question. */
    final void reply(ActorMessage.@Nullable ReplyTo replyTo, @Nullable Message reply) {
        if (replyTo != null) {
            effects()
                    .envelopes
                    .add(replyTo.answer(Answer.Outcome.DONE, reply == null ? null : EncodedMessage.of(reply)));
        }
    }

    final void end() {
        ended = true;
    }

    /**
     * Throws once the rule has returned. A game may have kept this object, and changes through it would be lost
     * silently.
     */
    final void requireUnderWay() {
        if (ended) {
            throw new IllegalStateException(
                    "this belongs to a rule that has returned. Keep the id, and send a message.");
        }
    }

    private void requireRoom() {
        requireUnderWay();
        if (effects().envelopes.size() + effects().calls.size() >= MAX_MESSAGES) {
            throw new IllegalStateException("one rule may send at most " + MAX_MESSAGES + " messages");
        }
    }
}
