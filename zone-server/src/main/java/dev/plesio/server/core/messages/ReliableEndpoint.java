package dev.plesio.server.core.messages;

import dev.plesio.game.Answer;
import dev.plesio.server.core.reliable.ReceiverTable;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.SenderTable;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One actor's end of the reliable streams of {@link ActorMessage}s. It sends its rules' messages, and delivers incoming
 * ones once and in order for each pair of actors.
 */
public record ReliableEndpoint(ReliableEndpoint.State state, ActorAddress self, MessageBus bus, Counters counters) {
    /** Only a recipient that is unreachable for a long time lets 4 MiB pile up. */
    public static final ReliableSender.Config STREAM = ReliableSender.Config.stopAndWait(300, 4 << 20);

    /**
     * A message can start its recipient, so this limits a rule that addresses new actors faster than they can start.
     */
    private static final int MAX_RECIPIENTS = 16_384;

    /**
     * How long the actor keeps running after a message, so that it recognises a duplicate if its acknowledgement was
     * lost.
     */
    private static final long LINGER_MS = 10_000;

    /** The state that migrates with the actor. */
    public static final class State {
        private final SenderTable<ActorAddress, ActorMessage> senders = new SenderTable<>(STREAM);
        private final ReceiverTable<ActorAddress> receivers = new ReceiverTable<>();
        private long lastNumber;
        private long lingerUntilMs = StateMachine.NEVER;
    }

    public void send(Envelope envelope, long nowMs) {
        String refusal = offer(envelope, nowMs);
        if (refusal != null) {
            counters.logOverLimit(senderOf(envelope.content()), refusal);
        }
    }

    /** Sends the messages of the rule that has just run, and starts its slow calls on other threads. */
    public void carryOut(Effects effects, RuleSandbox sandbox, long nowMs) {
        for (Envelope envelope : effects.envelopes()) {
            String refusal = offer(envelope, nowMs);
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

    /** If the message is a question, tells whoever asked that it has not reached its rule. */
    public void bounce(ActorMessage.Content content, Answer.Outcome outcome, long nowMs) {
        if (content instanceof ActorMessage.RuleMessage ruleMessage && ruleMessage.replyTo() != null) {
            send(ruleMessage.replyTo().answer(outcome, null), nowMs);
        }
    }

    /** Passes the content of each new message to {@code recipient}, and takes acknowledgements. */
    public void receive(ToAnyActor message, long nowMs, Consumer<ActorMessage.Content> recipient) {
        state.lingerUntilMs = nowMs + LINGER_MS;
        if (message instanceof ToAnyActor.Messages batch) {
            bus.to(batch.from(), new ToAnyActor.Ack(self, deliver(batch, nowMs, recipient)));
        } else if (message instanceof ToAnyActor.Ack ack) {
            state.senders.acknowledge(ack.by(), ack.number(), nowMs, this::transmit);
        } else if (message instanceof ToAnyActor.ReloadInventory reload) {
            recipient.accept(reload.inventoryUpdate());
        } else if (message instanceof ToAnyActor.CallResult result) {
            send(result.reply(), nowMs);
        }
    }

    public void wake(long nowMs) {
        if (state.lingerUntilMs <= nowMs) {
            state.lingerUntilMs = StateMachine.NEVER;
        }
        counters.add(Counters.Event.RETRIES, state.senders.retryIfDue(nowMs, this::transmit));
    }

    /** Sends everything that is unacknowledged again, as the answers may have been lost in a migration. */
    public void resume(long nowMs) {
        state.senders.resend(nowMs, this::transmit);
    }

    /** After a crash: the checkpoint includes this sender's messages up to this number. */
    public void recover(ActorAddress sender, long number, long nowMs) {
        state.receivers.skipTo(sender, number, nowMs);
        state.lingerUntilMs = nowMs + LINGER_MS;
    }

    /** When to call {@link #wake}. */
    public long dueMs() {
        return Math.min(state.senders.retryMs(), state.lingerUntilMs);
    }

    /** Whether the actor may stop without losing a message or taking one twice. */
    public boolean isIdle() {
        return state.senders.isEmpty() && state.lingerUntilMs == StateMachine.NEVER;
    }

    /** Names a message's sender in the log. */
    public static String senderOf(ActorMessage.Content content) {
        return content instanceof ActorMessage.FromRule fromRule
                ? RuleLog.sourceOf(fromRule.rule())
                : "An answer or an update";
    }

    /** Names an actor in the log. */
    public static String nameOf(ActorAddress address) {
        if (address instanceof ActorAddress.OfZone of) {
            return "the zone " + of.zone();
        } else if (address instanceof ActorAddress.OfPlayer of) {
            return "the character " + of.id();
        }
        return address instanceof ActorAddress.OfChannel of ? "the channel " + of.name() : "the group " + address;
    }

    /** Returns null if the message is queued, and otherwise why it is dropped. */
    private @Nullable String offer(Envelope envelope, long nowMs) {
        ActorAddress to = envelope.to();
        if (!state.senders.hasRoomFor(to, MAX_RECIPIENTS)) {
            return drop(MAX_RECIPIENTS + " recipients have yet to answer");
        }
        state.lastNumber = SequenceNumbers.next(state.lastNumber, nowMs);
        return state.senders.offer(to, new ActorMessage(state.lastNumber, envelope.content()), nowMs, this::transmit)
                ? null
                : drop("4 MiB wait for " + nameOf(to));
    }

    private String drop(String cause) {
        counters.count(Counters.Event.LETTERS_LOST);
        return "its message is dropped, since " + cause;
    }

    private void transmit(ActorAddress to, List<ActorMessage> batch) {
        bus.to(to, new ToAnyActor.Messages(self, batch));
    }

    /** Returns the number to acknowledge. */
    private long deliver(ToAnyActor.Messages batch, long nowMs, Consumer<ActorMessage.Content> recipient) {
        List<ActorMessage> messages = batch.actorMessages();
        // An inventory has a version, so a duplicate does no harm, and a trader need not remember each of its partners.
        if (messages.size() == 1 && messages.get(0).content() instanceof ActorMessage.InventoryUpdate update) {
            recipient.accept(update);
            return messages.get(0).number();
        }
        for (ActorMessage fresh : state.receivers.accept(batch.from(), messages, nowMs)) {
            recipient.accept(fresh.content());
        }
        return state.receivers.lastFrom(batch.from());
    }
}
