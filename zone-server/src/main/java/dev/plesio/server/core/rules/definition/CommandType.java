package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.persistence.TransactionMapper;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import org.jspecify.annotations.Nullable;

/** One of the commands that a game takes from its operators. */
public record CommandType(Message prototype, Rules.CommandRule<Message> rule) {
    /** What the game has made of a command. With a deal, it is accepted only if that commits. */
    public record Outcome(
            @Nullable String refusal,
            @Nullable StoreTransaction transaction,
            @Nullable Message reply) {}

    public String name() {
        return prototype.getDescriptorForType().getFullName();
    }

    /** Blocks. Null, with the cause logged, if the rule throws or gives a verdict that no command can have. */
    public @Nullable Outcome judge(Message command, String key, GameDefinition game, RuleSandbox sandbox, long nowMs) {
        return sandbox.runSlowWork("the command " + name(), () -> {
            Verdict verdict = rule.judge(command);
            if (verdict.deferral().isPresent()
                    || verdict.rewritten().isPresent()
                    || verdict.transaction().flatMap(Transaction::savedFields).isPresent()) {
                throw new IllegalArgumentException("a command cannot be deferred or rewritten, and saves no fields");
            }
            // It is kept for good, so it is held to the size of any other reply.
            verdict.reply().ifPresent(EncodedMessage::of);
            return new Outcome(
                    verdict.refusal().orElse(null),
                    verdict.transaction()
                            .map(given -> TransactionMapper.of(given, game, "command " + key, nowMs))
                            .orElse(null),
                    verdict.reply().orElse(null));
        });
    }
}
