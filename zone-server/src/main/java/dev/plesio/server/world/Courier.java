package dev.plesio.server.world;

import dev.plesio.game.Answer;
import dev.plesio.server.game.Effects;
import dev.plesio.server.game.Guard;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Outbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Senders;
import dev.plesio.server.mail.Shipment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries what rules send from one sharded entity to another: once, and in order, over a post that loses messages. */
final class Courier {
    /** Only a recipient that is out of reach for long lets this much pile up. */
    static final int MAX_WAITING_BYTES = 4 << 20;

    /** A message can start its recipient, so a rule must not send to ever new names faster than they start. */
    private static final int MAX_RECIPIENTS = 16_384;

    /** A sender that has missed a receipt asks again, and must find its parcels remembered. */
    private static final long LINGER_MS = 10_000;

    record Bag(
            List<Luggage.Queued<Mailbox, Parcel>> outboxes,
            List<Senders.Bag<Mailbox>> senders,
            long lastNumber,
            long idleMs) {}

    private final Mailbox self;
    private final Post post;
    private final Counters counters;
    private final Map<Mailbox, Outbox<Parcel>> outboxes = new LinkedHashMap<>();
    private final Senders<Mailbox> senders = new Senders<>();
    private long lastNumber;
    private long retryMs = Machine.NEVER;
    private long idleMs = Machine.NEVER;

    Courier(Mailbox self, Post post, Counters counters) {
        this.self = self;
        this.post = post;
        this.counters = counters;
    }

    void send(Shipment shipment, long nowMs) {
        String refusal = offer(shipment, nowMs);
        if (refusal != null) {
            counters.logOverLimit(senderOf(shipment.content()), refusal);
        }
    }

    /** Sends what a rule has just sent, and starts its slow work. */
    void carryOut(Effects effects, Guard guard, long nowMs) {
        for (Shipment shipment : effects.shipments()) {
            String refusal = offer(signed(shipment, guard.lastRule()), nowMs);
            if (refusal != null) {
                guard.overLimit(refusal);
            }
        }
        for (Effects.Call call : effects.calls()) {
            if (!post.work(self, () -> call.perform(guard).map(Carriage.Performed::new))) {
                counters.count(Counters.Event.CALLS_REFUSED);
                guard.overLimit("its call is not made, since too many wait on this node");
                call.refuse().ifPresent(reply -> send(reply, nowMs));
            }
        }
    }

    /** For the log. A parcel does not say which rule has sent it, but its type does nearly as well. */
    static String senderOf(Parcel.Content content) {
        return content instanceof Parcel.Note note
                ? "A rule's " + note.message().type()
                : "A rule's message";
    }

    /** For the log. */
    static String nameOf(Mailbox mailbox) {
        if (mailbox instanceof Mailbox.OfZone of) {
            return "the zone " + of.zone();
        } else if (mailbox instanceof Mailbox.OfPlayer of) {
            return "the character " + of.id();
        }
        return mailbox instanceof Mailbox.OfChannel of ? "the channel " + of.name() : "the group " + mailbox;
    }

    /** A door may be refused by another zone, which then names the rule. */
    private static Shipment signed(Shipment shipment, String rule) {
        return shipment.content() instanceof Parcel.Repatch door
                ? new Shipment(shipment.to(), new Parcel.Repatch(door.patch(), door.permanence(), rule))
                : shipment;
    }

    /** Returns why it is dropped, if it is. */
    private @Nullable String offer(Shipment shipment, long nowMs) {
        Outbox<Parcel> outbox = outboxes.get(shipment.to());
        if (outbox == null ? outboxes.size() >= MAX_RECIPIENTS : outbox.bytes() > MAX_WAITING_BYTES) {
            counters.count(Counters.Event.LETTERS_LOST);
            return "it is dropped, since "
                    + (outbox == null
                            ? MAX_RECIPIENTS + " recipients have yet to answer"
                            : "4 MiB wait for " + nameOf(shipment.to()));
        }
        if (outbox == null) {
            outbox = outboxFor(shipment.to());
        }
        Parcel parcel = Parcel.after(lastNumber, shipment.content(), nowMs);
        lastNumber = parcel.number();
        outbox.add(parcel, nowMs);
        retryMs = Math.min(retryMs, outbox.retryMs());
        return null;
    }

    /** Tells whoever asked that a parcel has not reached its rule. */
    void bounce(Parcel.Content content, Answer.Outcome outcome, long nowMs) {
        if (content instanceof Parcel.Note note && note.asker() != null) {
            send(note.asker().answer(outcome, null), nowMs);
        }
    }

    /** Hands over the content of each parcel that is new. */
    void receive(Carriage message, long nowMs, Consumer<Parcel.Content> recipient) {
        idleMs = nowMs + LINGER_MS;
        if (message instanceof Carriage.Parcels batch) {
            long last =
                    senders.take(batch.from(), batch.parcels(), nowMs, parcel -> recipient.accept(parcel.content()));
            post.to(batch.from(), new Carriage.Receipt(self, last));
        } else if (message instanceof Carriage.Receipt receipt) {
            Outbox.acknowledge(outboxes, receipt.by(), receipt.number(), nowMs);
        } else if (message instanceof Carriage.Restock restock) {
            recipient.accept(restock.stock());
        } else if (message instanceof Carriage.Performed performed) {
            send(performed.reply(), nowMs);
        }
    }

    void wake(long nowMs) {
        if (idleMs <= nowMs) {
            idleMs = Machine.NEVER;
        }
        if (retryMs <= nowMs) {
            retryMs = Machine.NEVER;
            for (Outbox<Parcel> outbox : outboxes.values()) {
                if (outbox.retryIfDue(nowMs)) {
                    counters.count(Counters.Event.RETRIES);
                }
                retryMs = Math.min(retryMs, outbox.retryMs());
            }
        }
    }

    long dueMs() {
        return Math.min(retryMs, idleMs);
    }

    boolean isIdle() {
        return outboxes.isEmpty() && idleMs == Machine.NEVER;
    }

    Bag pack() {
        return new Bag(Luggage.pack(outboxes), senders.pack(), lastNumber, idleMs);
    }

    void unpack(Bag bag, long nowMs) {
        senders.unpack(bag.senders);
        lastNumber = bag.lastNumber;
        idleMs = bag.idleMs;
        for (Luggage.Queued<Mailbox, Parcel> queued : bag.outboxes) {
            Outbox<Parcel> outbox = outboxFor(queued.to());
            outbox.unpack(queued.waiting(), nowMs);
            retryMs = Math.min(retryMs, outbox.retryMs());
        }
    }

    private Outbox<Parcel> outboxFor(Mailbox recipient) {
        return outboxes.computeIfAbsent(
                recipient, to -> new Outbox<>(parcels -> post.to(to, new Carriage.Parcels(self, parcels))));
    }
}
