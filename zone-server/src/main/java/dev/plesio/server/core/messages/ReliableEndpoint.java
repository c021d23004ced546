package dev.plesio.server.core.messages;

import dev.plesio.game.Answer;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorSnapshot;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries what rules send from one sharded entity to another: once, and in order, over a post that loses messages. */
public final class ReliableEndpoint {
    /** Only a recipient that is out of reach for long lets this much pile up. */
    public static final int MAX_WAITING_BYTES = 4 << 20;

    /** A message can start its recipient, so a rule must not send to ever new names faster than they start. */
    private static final int MAX_RECIPIENTS = 16_384;

    /** A sender that has missed a receipt asks again, and must find its parcels remembered. */
    private static final long LINGER_MS = 10_000;

    public record Snapshot(
            List<ActorSnapshot.Queued<ActorAddress, ActorMessage>> outboxes,
            List<ReliableReceiver.Snapshot<ActorAddress>> senders,
            long lastNumber,
            long idleMs) {}

    private final ActorAddress self;
    private final MessageBus bus;
    private final Counters counters;
    private final Map<ActorAddress, ReliableSender<ActorMessage>> outboxes = new LinkedHashMap<>();
    private final ReliableReceiver<ActorAddress> receiver = new ReliableReceiver<>();
    private long lastNumber;
    private long retryMs = StateMachine.NEVER;
    private long idleMs = StateMachine.NEVER;

    public ReliableEndpoint(ActorAddress self, MessageBus bus, Counters counters) {
        this.self = self;
        this.bus = bus;
        this.counters = counters;
    }

    public void send(Envelope envelope, long nowMs) {
        String refusal = offer(envelope, nowMs);
        if (refusal != null) {
            counters.logOverLimit(senderOf(envelope.content()), refusal);
        }
    }

    /** Sends what a rule has just sent, and starts its slow work. */
    public void carryOut(Effects effects, RuleSandbox sandbox, long nowMs) {
        for (Envelope envelope : effects.envelopes()) {
            String refusal = offer(signed(envelope, sandbox.lastRule()), nowMs);
            if (refusal != null) {
                sandbox.overLimit(refusal);
            }
        }
        for (Effects.Call call : effects.calls()) {
            if (!bus.work(self, () -> call.perform(sandbox).map(ToAnyActor.CallResult::new))) {
                counters.count(Counters.Event.CALLS_REFUSED);
                sandbox.overLimit("its call is not made, since too many wait on this node");
                call.refuse().ifPresent(reply -> send(reply, nowMs));
            }
        }
    }

    /** For the log. A parcel does not say which rule has sent it, but its type does nearly as well. */
    public static String senderOf(ActorMessage.Content content) {
        return content instanceof ActorMessage.RuleMessage ruleMessage
                ? "A rule's " + ruleMessage.message().type()
                : "A rule's message";
    }

    /** For the log. */
    public static String nameOf(ActorAddress address) {
        if (address instanceof ActorAddress.OfZone of) {
            return "the zone " + of.zone();
        } else if (address instanceof ActorAddress.OfPlayer of) {
            return "the character " + of.id();
        }
        return address instanceof ActorAddress.OfChannel of ? "the channel " + of.name() : "the group " + address;
    }

    /** A door may be refused by another zone, which then names the rule. */
    private static Envelope signed(Envelope envelope, String rule) {
        return envelope.content() instanceof ActorMessage.TerrainChange door
                ? new Envelope(envelope.to(), new ActorMessage.TerrainChange(door.patch(), door.persistence(), rule))
                : envelope;
    }

    /** Returns why it is dropped, if it is. */
    private @Nullable String offer(Envelope envelope, long nowMs) {
        ReliableSender<ActorMessage> sender = outboxes.get(envelope.to());
        if (sender == null ? outboxes.size() >= MAX_RECIPIENTS : sender.bytes() > MAX_WAITING_BYTES) {
            counters.count(Counters.Event.LETTERS_LOST);
            return "it is dropped, since "
                    + (sender == null
                            ? MAX_RECIPIENTS + " recipients have yet to answer"
                            : "4 MiB wait for " + nameOf(envelope.to()));
        }
        if (sender == null) {
            sender = outboxFor(envelope.to());
        }
        ActorMessage actorMessage = ActorMessage.after(lastNumber, envelope.content(), nowMs);
        lastNumber = actorMessage.number();
        sender.add(actorMessage, nowMs);
        retryMs = Math.min(retryMs, sender.retryMs());
        return null;
    }

    /** Tells whoever asked that a parcel has not reached its rule. */
    public void bounce(ActorMessage.Content content, Answer.Outcome outcome, long nowMs) {
        if (content instanceof ActorMessage.RuleMessage ruleMessage && ruleMessage.replyTo() != null) {
            send(ruleMessage.replyTo().answer(outcome, null), nowMs);
        }
    }

    /** Hands over the content of each parcel that is new. */
    public void receive(ToAnyActor message, long nowMs, Consumer<ActorMessage.Content> recipient) {
        idleMs = nowMs + LINGER_MS;
        if (message instanceof ToAnyActor.Messages batch) {
            long last = receiver.take(
                    batch.from(),
                    batch.actorMessages(),
                    nowMs,
                    actorMessage -> recipient.accept(actorMessage.content()));
            bus.to(batch.from(), new ToAnyActor.Ack(self, last));
        } else if (message instanceof ToAnyActor.Ack ack) {
            ReliableSender.acknowledge(outboxes, ack.by(), ack.number(), nowMs);
        } else if (message instanceof ToAnyActor.ReloadInventory reloadInventory) {
            recipient.accept(reloadInventory.inventoryUpdate());
        } else if (message instanceof ToAnyActor.CallResult callResult) {
            send(callResult.reply(), nowMs);
        }
    }

    public void wake(long nowMs) {
        if (idleMs <= nowMs) {
            idleMs = StateMachine.NEVER;
        }
        if (retryMs <= nowMs) {
            retryMs = StateMachine.NEVER;
            for (ReliableSender<ActorMessage> sender : outboxes.values()) {
                if (sender.retryIfDue(nowMs)) {
                    counters.count(Counters.Event.RETRIES);
                }
                retryMs = Math.min(retryMs, sender.retryMs());
            }
        }
    }

    public long dueMs() {
        return Math.min(retryMs, idleMs);
    }

    public boolean isIdle() {
        return outboxes.isEmpty() && idleMs == StateMachine.NEVER;
    }

    public Snapshot pack() {
        return new Snapshot(ActorSnapshot.pack(outboxes), receiver.pack(), lastNumber, idleMs);
    }

    public void unpack(Snapshot snapshot, long nowMs) {
        receiver.unpack(snapshot.senders);
        lastNumber = snapshot.lastNumber;
        idleMs = snapshot.idleMs;
        for (ActorSnapshot.Queued<ActorAddress, ActorMessage> queued : snapshot.outboxes) {
            ReliableSender<ActorMessage> sender = outboxFor(queued.to());
            sender.unpack(queued.waiting(), nowMs);
            retryMs = Math.min(retryMs, sender.retryMs());
        }
    }

    private ReliableSender<ActorMessage> outboxFor(ActorAddress recipient) {
        return outboxes.computeIfAbsent(
                recipient,
                to -> new ReliableSender<>(actorMessages -> bus.to(to, new ToAnyActor.Messages(self, actorMessages))));
    }
}
