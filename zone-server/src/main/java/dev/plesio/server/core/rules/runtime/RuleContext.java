package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.game.Context;
import dev.plesio.game.Group;
import dev.plesio.game.Query;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.TransactionMapper;
import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.records.RecordMapper;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.saves.v1.Saves;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The context of one run of one rule, in a zone or a group. It collects what the rule sends, which is discarded if the
 * rule fails.
 */
abstract class RuleContext implements Context {
    private static final int MAX_MESSAGES = 4_096;
    private static final int MAX_CHANNEL_CHARACTERS = 64;

    /** Far longer than retransmission takes while both nodes are alive. */
    private static final long ANSWER_TIMEOUT_MS = 30_000;

    /** Used in place of a recipient when deriving the {@link Cause} of a timer or an answer. */
    private static final long TIMER = -1;

    private static final long ANSWER = -2;

    final GameDefinition game;

    /** When the rule's cause reached the cluster. The latency target is measured from then. */
    final long arrivalMs;

    /** The rule's name, which what it sends carries for the log. */
    String rule = "";

    private final RandomGenerator random;
    private final long nowMs;
    private @Nullable Effects effects;
    private @Nullable Cause cause;
    private final long causeId;
    private int transactions;
    private boolean ended;

    /** @param causeId the id of the rule's {@link Cause}, or zero for a random one */
    RuleContext(GameDefinition game, RandomGenerator random, long causeId, long arrivalMs, long nowMs) {
        this.game = game;
        this.random = random;
        this.causeId = causeId;
        this.arrivalMs = arrivalMs;
        this.nowMs = nowMs;
    }

    /** The address of the actor that tracks an entity. */
    abstract ActorAddress trackerOf(long entity);

    /**
     * Records that the rule's entity or group is waiting for an answer. Null if its kind has no rule for that answer.
     */
    abstract ActorMessage.@Nullable ReplyTo await(EncodedMessage question);

    /** The rules of the entity or group that this rule runs for. Null if it runs for neither. */
    abstract @Nullable Handlers<?> ownHandlers();

    /** The actor that sends this rule's transactions to the database. */
    abstract ActorAddress transactionSender();

    /** Makes a transaction's patch for the state of the rule's entity or group. Throws if that cannot be saved. */
    abstract Saves.Amendment statePatch(Transaction transaction, long attempt);

    /** The idempotency key of the client's action that this rule judges, if it judges one. */
    @Nullable
    String actionKey() {
        return null;
    }

    /** Created lazily, since only a rule that sends a message, sets a timer or asks a question needs it. */
    final Cause cause() {
        if (cause == null) {
            String key = actionKey();
            cause = new Cause(
                    key != null ? Cause.hash(key) : causeId != 0 ? causeId : Cause.hash(nowMs, random.nextLong()));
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
        send(trackerOf(entity), entity, message, null);
    }

    @Override
    public final void send(Group.Key group, Message message) {
        send(game.kinds().addressOf(group), 0, message, null);
    }

    @Override
    public final void ask(long entity, Message question) {
        send(trackerOf(entity), entity, question, question);
    }

    @Override
    public final void ask(Group.Key group, Message question) {
        send(game.kinds().addressOf(group), 0, question, question);
    }

    /** Sends the request of {@link Verdict#ask}. Its answer is one to the action's pending verdict. */
    final void ask(Verdict.Request request, Wire.Verdict pending) {
        Group.Key group = request.group();
        send(
                group == null ? trackerOf(request.entity()) : game.kinds().addressOf(group),
                request.entity(),
                request.message(),
                pending);
    }

    /** @param question what the answer's rule is found by and given, or null if no answer is wanted */
    private void send(ActorAddress to, long entity, Message message, @Nullable Message question) {
        EncodedMessage encoded = game.kinds().encodeForRule(message);
        ActorMessage.ReplyTo replyTo = question == null ? null : replyToOf(EncodedMessage.of(question));
        long recipient =
                to instanceof ActorAddress.OfGroup group ? Cause.hash(group.kind() + "/" + group.name()) : entity;
        long id = cause().derive(encoded, recipient);
        addEnvelope(to, new ActorMessage.RuleMessage(entity, id, encoded, replyTo, rule));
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
        transact(transaction, nextIdempotencyKey(), null);
    }

    @Override
    public final void transact(Transaction transaction, Message question) {
        transact(transaction, nextIdempotencyKey(), Objects.requireNonNull(question));
    }

    /** The same for every run with the same cause, as when a zone runs a command again after a crash. */
    private String nextIdempotencyKey() {
        String prefix = actionKey();
        if (prefix == null) {
            prefix = Long.toHexString(cause().id) + "-"
                    + Integer.toHexString(transactionSender().toString().hashCode());
        }
        return prefix + "-" + transactions++;
    }

    final void transact(Transaction transaction, String idempotencyKey, @Nullable Message question) {
        transactFor(question == null ? null : replyToOf(EncodedMessage.of(question)), transaction, idempotencyKey);
    }

    private void transactFor(ActorMessage.@Nullable ReplyTo replyTo, Transaction transaction, String idempotencyKey) {
        WorldSteps world = new WorldSteps(this);
        StoreTransaction mapped = TransactionMapper.of(transaction, game, world, idempotencyKey, nowMs);
        EncodedMessage statePatch =
                transaction.savedFields().isEmpty() && world.ownTimers().isEmpty()
                        ? null
                        : StatePatches.pack(statePatch(transaction, mapped.attempt()).toBuilder()
                                .addAllTimers(world.ownTimers())
                                .build());
        addEnvelope(transactionSender(), new ActorMessage.Transact(mapped, statePatch, world.finish(), replyTo, rule));
    }

    @Override
    public final void read(Query<?> query, Message question) {
        RecordQuery mapped = RecordMapper.of(query, game);
        addEnvelope(
                transactionSender(),
                new ActorMessage.ReadRecords(mapped, replyToOf(EncodedMessage.of(question)), rule));
    }

    @Override
    public final void call(Message request) {
        EncodedMessage encoded = EncodedMessage.of(request);
        Rules.Work<Message> work = game.workFor(encoded.type());
        requireRoom();
        Effects.Call call = new Effects.Call("the call " + encoded.type(), () -> work.perform(request), await(encoded));
        effects().calls.add(call);
    }

    @Override
    public final void deliver(long player, Message message) {
        if (NpcIds.isNpc(player)) {
            throw new IllegalArgumentException("an NPC has no client to deliver to");
        }
        sendToClients(delivery(message, Wire.Scope.SCOPE_REMOTE, Wire.Scope.SCOPE_PRIVATE), player, null);
    }

    @Override
    public final void publish(String channel, Message message) {
        sendToClients(delivery(message, Wire.Scope.SCOPE_GLOBAL).setChannel(checkedChannel(channel)), 0, channel);
    }

    @Override
    public final void announce(Message message) {
        sendToClients(delivery(message, Wire.Scope.SCOPE_GLOBAL), 0, "");
    }

    /** Sends to the clients in a channel, or without one to a player's client. */
    void sendToClients(Wire.Delivery.Builder delivery, long player, @Nullable String channel) {
        ActorAddress to = channel == null ? new ActorAddress.OfPlayer(player) : new ActorAddress.OfChannel(channel);
        addEnvelope(to, new ActorMessage.ForClient(clientMessage(delivery), rule));
    }

    final Wire.Delivery.Builder delivery(Message message, Wire.Scope... scopes) {
        return game.typeOf(message).deliveryFromRule(message, nowMs, scopes);
    }

    final ClientMessage clientMessage(Wire.Delivery.Builder delivery) {
        return ClientMessage.of(
                game.registry().isMinor(delivery.getRoute()) ? ClientMessage.Kind.MINOR : ClientMessage.Kind.OTHER,
                arrivalMs,
                Wire.Notice.newBuilder().setDelivery(delivery));
    }

    static String checkedChannel(String channel) {
        if (channel.isEmpty() || channel.length() > MAX_CHANNEL_CHARACTERS) {
            throw new IllegalArgumentException("a channel's name has 1 to " + MAX_CHANNEL_CHARACTERS + " characters");
        }
        return channel;
    }

    /** @param command the command whose deferred verdict the timer's rule may give, or zero */
    final PendingTimers.Timer newTimer(Duration delay, Message message, long command) {
        requireUnderWay();
        if (delay.isNegative() || delay.compareTo(PendingTimers.MAX_DELAY) > 0) {
            throw new IllegalArgumentException("a timer runs for up to a year, and not for " + delay);
        }
        EncodedMessage encoded = game.kinds().encodeForRule(message);
        // At least 1 ms later, or a timer that sets itself again would block its zone for ever.
        long dueMs = nowMs + Math.max(1, delay.toMillis());
        return new PendingTimers.Timer(dueMs, encoded, command, cause().derive(encoded, TIMER));
    }

    /** The numbers of questions follow world time, so a late reply cannot match a later question. */
    final PendingTimers.Question newQuestion(PendingTimers timers, EncodedMessage question, long command) {
        long last = SequenceNumbers.before(nowMs);
        for (PendingTimers.Question asked : timers.questions()) {
            last = Math.max(last, asked.number());
        }
        long id = cause().derive(question, ANSWER);
        return new PendingTimers.Question(last + 1, nowMs + ANSWER_TIMEOUT_MS, question, command, id);
    }

    final void addEnvelope(ActorAddress to, ActorMessage.Content content) {
        requireRoom();
        effects().envelopes.add(new Envelope(to, content));
    }

    /**
     * Acts on the verdict of a message's rule, and returns the answer for whoever asked. Null if nobody did, or if a
     * transaction will answer.
     */
    final @Nullable Envelope conclude(ActorMessage.@Nullable ReplyTo replyTo, Verdict verdict) {
        if (verdict.deferral().isPresent() || verdict.rewritten().isPresent()) {
            throw new IllegalArgumentException("the verdict on a request cannot defer, ask or rewrite");
        }
        EncodedMessage reply = verdict.reply().map(EncodedMessage::of).orElse(null);
        if (verdict.transaction().isPresent()) {
            transactFor(
                    replyTo == null ? null : replyTo.onCommit(reply),
                    verdict.transaction().get(),
                    nextIdempotencyKey());
            return null;
        }
        if (replyTo == null) {
            return null;
        }
        return verdict.refusal()
                .map(reason -> replyTo.answer(Answer.Outcome.REFUSED, EncodedMessage.of(StringValue.of(reason))))
                .orElseGet(() -> replyTo.answer(Answer.Outcome.DONE, reply));
    }

    /** Sends an answer. It counts towards no limit. */
    final void reply(@Nullable Envelope answer) {
        if (answer != null) {
            effects().envelopes.add(answer);
        }
    }

    /** Runs the rule's code, and ends this context. Null if the code fails. */
    final <T> @Nullable T run(RuleSandbox sandbox, String name, @Nullable Subject subject, Callable<T> code) {
        rule = name;
        T result = sandbox.run(name, subject, code);
        ended = true;
        return result;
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
