package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What a rule did outside its own entity or group: messages, calls, spawns and pinning. They are carried out only after
 * the rule has returned.
 */
public final class Effects {
    /** A call to the game's {@code onCall} work, which runs on a worker thread. */
    public record Call(String name, Callable<Message> work, ActorMessage.@Nullable ReplyTo replyTo) {
        /** Runs the work, which may block. Returns the reply if the caller is waiting for one. */
        public Optional<Envelope> perform(RuleSandbox sandbox) {
            EncodedMessage result = sandbox.runSlowWork(name, () -> EncodedMessage.of(work.call()));
            return answer(result == null ? Answer.Outcome.FAILED : Answer.Outcome.DONE, result);
        }

        public Optional<Envelope> refuse() {
            return answer(Answer.Outcome.FAILED, null);
        }

        private Optional<Envelope> answer(Answer.Outcome outcome, @Nullable EncodedMessage result) {
            return Optional.ofNullable(replyTo).map(caller -> caller.answer(outcome, result));
        }
    }

    final List<Envelope> envelopes = new ArrayList<>(0);
    final List<Call> calls = new ArrayList<>(0);
    final List<NpcDraft> spawned = new ArrayList<>(0);

    @Nullable
    Boolean pinned;

    static Effects of(Envelope envelope) {
        Effects effects = new Effects();
        effects.envelopes.add(envelope);
        return effects;
    }

    public List<Envelope> envelopes() {
        return envelopes;
    }

    public List<Call> calls() {
        return calls;
    }

    /** The NPCs that the rule has spawned, and not removed again. */
    public List<RuleEntity> spawns() {
        return spawned.isEmpty()
                ? List.of()
                : spawned.stream()
                        .map(NpcDraft::finish)
                        .filter(npc -> !npc.gameplay().isRemoved())
                        .toList();
    }

    /** Whether the rule pinned or unpinned its zone. Empty if it did neither. */
    public Optional<Boolean> pinned() {
        return Optional.ofNullable(pinned);
    }
}
