package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Context;
import dev.plesio.game.Group;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Deal;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One run of one rule, in a zone or in a group: what it sends, which is thrown away if it fails. */
abstract class Turn implements Context {
    private static final int MAX_SHIPMENTS = 4_096;

    final Gameplay game;
    final Letters letters;
    final Effects effects = new Effects();
    private final RandomGenerator random;
    private final long nowMs;
    private @Nullable Cause cause;
    private long causeId;
    private int transactions;
    private boolean over;

    /** The latency target counts from {@code arrivalMs}, when the cluster first heard of the rule's cause. */
    Turn(Gameplay game, RandomGenerator random, long arrivalMs, long nowMs) {
        this.game = game;
        this.letters = new Letters(game, arrivalMs, nowMs);
        this.random = random;
        this.nowMs = nowMs;
    }

    /** The keeper of an entity. */
    abstract Mailbox mailboxOf(long entity);

    /** Notes that whoever this rule runs for awaits an answer. Null if its kind has no rule for that. */
    abstract Parcel.@Nullable Asker await(Packed question);

    /** Who takes this rule's transactions to the store. */
    abstract Mailbox teller();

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

    private void ask(Mailbox mailbox, long entity, Packed question) {
        send(mailbox, entity, question, askerOf(question));
    }

    private void send(Mailbox mailbox, long entity, Packed message, Parcel.@Nullable Asker asker) {
        long recipient =
                mailbox instanceof Mailbox.OfGroup group ? Cause.hash(group.kind() + "/" + group.name()) : entity;
        ship(mailbox, new Parcel.Note(entity, cause().derive(message, recipient), message, asker));
    }

    private Parcel.Asker askerOf(Packed question) {
        Parcel.Asker asker = await(question);
        if (asker == null) {
            throw new IllegalStateException("only a kind with an onAnswer rule for " + question.type() + " can ask it");
        }
        return asker;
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
        start(transaction, occasion, askerOf(Packed.of(question)));
    }

    private String nextOccasion() {
        return occasion() + "-" + transactions++;
    }

    private void start(Transaction transaction, String occasion, Parcel.@Nullable Asker asker) {
        Deal deal = Deals.of(transaction, game, occasion, nowMs);
        Packed saving = transaction.savedFields().isEmpty()
                ? null
                : Amendments.pack(Amendments.of(transaction, deal.attempt(), savedState(), amended()));
        ship(teller(), new Parcel.Transact(deal, saving, asker));
    }

    @Override
    public final void call(Message request) {
        Packed packed = Packed.of(request);
        Rules.Work<Message> work = game.workFor(packed.type());
        requireRoom();
        effects.calls.add(new Effects.Call("the call " + packed.type(), () -> work.perform(request), await(packed)));
    }

    @Override
    public final void deliver(long player, Message message) {
        if (NpcIds.isNpc(player)) {
            throw new IllegalArgumentException("an NPC has no client to deliver to");
        }
        tellPlayer(player, letters.of(letters.fromRules(message, Wire.Scope.SCOPE_REMOTE, Wire.Scope.SCOPE_PRIVATE)));
    }

    @Override
    public final void publish(String channel, Message message) {
        tellChannel(
                channel,
                letters.of(letters.fromRules(message, Wire.Scope.SCOPE_GLOBAL).setChannel(Letters.checked(channel))));
    }

    @Override
    public final void announce(Message message) {
        tellChannel("", letters.of(letters.fromRules(message, Wire.Scope.SCOPE_GLOBAL)));
    }

    void tellPlayer(long player, Letter letter) {
        ship(new Mailbox.OfPlayer(player), new Parcel.ForClient(letter));
    }

    void tellChannel(String channel, Letter letter) {
        ship(new Mailbox.OfChannel(channel), new Parcel.ForClient(letter));
    }

    final void ship(Mailbox to, Parcel.Content content) {
        requireRoom();
        effects.shipments.add(new Shipment(to, content));
    }

    /** Sends the reply of a rule that has returned, if anyone asked. */
    final void reply(Parcel.@Nullable Asker asker, @Nullable Message reply) {
        if (asker != null) {
            effects.shipments.add(asker.answer(Answer.Outcome.DONE, reply == null ? null : Packed.of(reply)));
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
        if (effects.shipments.size() + effects.calls.size() >= MAX_SHIPMENTS) {
            throw new IllegalStateException("one rule may send at most " + MAX_SHIPMENTS + " messages");
        }
    }
}
