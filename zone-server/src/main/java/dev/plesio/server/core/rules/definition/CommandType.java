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

/** A type of admin command that the game accepts from operators, and its rule. */
public record CommandType(Message prototype, Rules.CommandRule<Message> rule) {
    /** The result of the rule. If it has a transaction, the command is accepted only if that commits. */
    public record Outcome(
            @Nullable String refusal,
            @Nullable StoreTransaction transaction,
            @Nullable Message reply) {}

    public String name() {
        return prototype.getDescriptorForType().getFullName();
    }

    /**
     * Runs the rule, which may block. Logs the cause and returns null if the rule throws or gives an invalid verdict.
     */
    public @Nullable Outcome judge(Message command, String key, GameDefinition game, RuleSandbox sandbox, long nowMs) {
        return sandbox.runSlowWork("the command " + name(), () -> {
            Verdict verdict = rule.judge(command);
            if (verdict.deferral().isPresent()
                    || verdict.rewritten().isPresent()
                    || verdict.transaction().flatMap(Transaction::savedFields).isPresent()) {
                throw new IllegalArgumentException("a command cannot be deferred or rewritten, and saves no fields");
            }
            // The reply is stored permanently, so check it against the usual size limit.
            verdict.reply().ifPresent(EncodedMessage::of);
            return new Outcome(
                    verdict.refusal().orElse(null),
                    verdict.transaction()
                            .map(given -> TransactionMapper.of(
                                    given, game, TransactionMapper.World.NONE, "command " + key, nowMs))
                            .orElse(null),
                    verdict.reply().orElse(null));
        });
    }
}
