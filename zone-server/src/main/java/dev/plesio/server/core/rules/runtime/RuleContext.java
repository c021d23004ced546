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

/** One run of one rule, in a zone or in a group: what it sends, which is thrown away if it fails. */
abstract class RuleContext implements Context {
    private static final int MAX_SHIPMENTS = 4_096;

    final GameDefinition game;
    final ClientMessageEncoder encoder;
    final Effects effects = new Effects();
    private final RandomGenerator random;
    private final long nowMs;
    private @Nullable Cause cause;
    private long causeId;
    private int transactions;
    private boolean over;

    /** The latency target counts from {@code arrivalMs}, when the cluster first heard of the rule's cause. */
    RuleContext(GameDefinition game, RandomGenerator random, long arrivalMs, long nowMs) {
        this.game = game;
        this.encoder = new ClientMessageEncoder(game, arrivalMs, nowMs);
        this.random = random;
        this.nowMs = nowMs;
    }

    /** The keeper of an entity. */
    abstract ActorAddress mailboxOf(long entity);

    /** Notes that whoever this rule runs for awaits an answer. Null if its kind has no rule for that. */
    abstract ActorMessage.@Nullable ReplyTo await(EncodedMessage question);

    /** Who takes this rule's transactions to the store. */
    abstract ActorAddress teller();

    /** The state of whoever this rule runs for, if a transaction can write it. */
    abstract Message savedState();

    /** The number of the last amendment that this state has taken. */
    abstract long amended();

    /** Names what this rule runs for. With zero, or without this call, it is something that happens only once. */
    final void causedBy(long id) {
        causeId = id;
    }

    long causeId() {
        return causeId != 0 ? causeId : Cause.hash(nowMs, random.nextLong());
    }

    /** Made only for a rule that sends, sets or asks something. */
    final Cause cause() {
        if (cause == null) {
            cause = new Cause(causeId());
        }
        return cause;
    }

    /** The same for each run of the rule with one cause, and different for every other. */
    String occasion() {
        return Long.toHexString(cause().id) + "-"
                + Integer.toHexString(teller().toString().hashCode());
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
        send(mailboxOf(entity), entity, game.forRule(message), null);
    }

    @Override
    public final void send(Group.Key group, Message message) {
        send(game.mailboxOf(group), 0, game.forRule(message), null);
    }

    @Override
    public final void ask(long entity, Message question) {
        ask(mailboxOf(entity), entity, game.forRule(question));
    }

    @Override
    public final void ask(Group.Key group, Message question) {
        ask(game.mailboxOf(group), 0, game.forRule(question));
    }

    private void ask(ActorAddress address, long entity, EncodedMessage question) {
        send(address, entity, question, replyToOf(question));
    }

    private void send(
            ActorAddress address, long entity, EncodedMessage message, ActorMessage.@Nullable ReplyTo replyTo) {
        long recipient =
                address instanceof ActorAddress.OfGroup group ? Cause.hash(group.kind() + "/" + group.name()) : entity;
        ship(address, new ActorMessage.RuleMessage(entity, cause().derive(message, recipient), message, replyTo));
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
        start(transaction, nextOccasion(), null);
    }

    @Override
    public final void transact(Transaction transaction, Message question) {
        transact(transaction, nextOccasion(), question);
    }

    final void transact(Transaction transaction, String occasion, Message question) {
        start(transaction, occasion, replyToOf(EncodedMessage.of(question)));
    }

    private String nextOccasion() {
        return occasion() + "-" + transactions++;
    }

    private void start(Transaction transaction, String occasion, ActorMessage.@Nullable ReplyTo replyTo) {
        StoreTransaction storeTransaction = TransactionMapper.of(transaction, game, occasion, nowMs);
        EncodedMessage saving = transaction.savedFields().isEmpty()
                ? null
                : StatePatches.pack(StatePatches.of(transaction, storeTransaction.attempt(), savedState(), amended()));
        ship(teller(), new ActorMessage.Transact(storeTransaction, saving, replyTo));
    }

    @Override
    public final void call(Message request) {
        EncodedMessage encoded = EncodedMessage.of(request);
        Rules.Work<Message> work = game.workFor(encoded.type());
        requireRoom();
        effects.calls.add(new Effects.Call("the call " + encoded.type(), () -> work.perform(request), await(encoded)));
    }

    @Override
    public final void deliver(long player, Message message) {
        if (NpcIds.isNpc(player)) {
            throw new IllegalArgumentException("an NPC has no client to deliver to");
        }
        tellPlayer(player, encoder.of(encoder.fromRules(message, Wire.Scope.SCOPE_REMOTE, Wire.Scope.SCOPE_PRIVATE)));
    }

    @Override
    public final void publish(String channel, Message message) {
        tellChannel(
                channel,
                encoder.of(encoder.fromRules(message, Wire.Scope.SCOPE_GLOBAL)
                        .setChannel(ClientMessageEncoder.checked(channel))));
    }

    @Override
    public final void announce(Message message) {
        tellChannel("", encoder.of(encoder.fromRules(message, Wire.Scope.SCOPE_GLOBAL)));
    }

    void tellPlayer(long player, ClientMessage clientMessage) {
        ship(new ActorAddress.OfPlayer(player), new ActorMessage.ForClient(clientMessage));
    }

    void tellChannel(String channel, ClientMessage clientMessage) {
        ship(new ActorAddress.OfChannel(channel), new ActorMessage.ForClient(clientMessage));
    }

    final void ship(ActorAddress to, ActorMessage.Content content) {
        requireRoom();
        effects.envelopes.add(new Envelope(to, content));
    }

    /** Sends the reply of a rule that has returned, if anyone asked. */
    final void reply(ActorMessage.@Nullable ReplyTo replyTo, @Nullable Message reply) {
        if (replyTo != null) {
            effects.envelopes.add(replyTo.answer(Answer.Outcome.DONE, reply == null ? null : EncodedMessage.of(reply)));
        }
    }

    final void end() {
        over = true;
    }

    /** Without this, a change through a handle that the game has kept would be lost in silence. */
    final void requireUnderWay() {
        if (over) {
            throw new IllegalStateException(
                    "this belongs to a rule that has returned. Keep the id, and send a message.");
        }
    }

    private void requireRoom() {
        requireUnderWay();
        if (effects.envelopes.size() + effects.calls.size() >= MAX_SHIPMENTS) {
            throw new IllegalStateException("one rule may send at most " + MAX_SHIPMENTS + " messages");
        }
    }
}
