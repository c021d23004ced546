package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.store.Deal;
import org.jspecify.annotations.Nullable;

/** One of the commands that a game takes from its operators. */
public record CommandType(Message prototype, Rules.CommandRule<Message> rule) {
    /** What the game has made of a command. With a deal, it is accepted only if that commits. */
    public record Ruling(
            @Nullable String refusal,
            @Nullable Deal deal,
            @Nullable Message reply) {}

    public String name() {
        return prototype.getDescriptorForType().getFullName();
    }

    /** Blocks. Null, with the cause logged, if the rule throws or gives a verdict that no command can have. */
    public @Nullable Ruling judge(Message command, String key, Gameplay game, Guard guard, long nowMs) {
        return guard.runSlowWork("the command " + name(), () -> {
            Verdict verdict = rule.judge(command);
            if (verdict.deferral().isPresent()
                    || verdict.rewritten().isPresent()
                    || verdict.transaction().flatMap(Transaction::savedFields).isPresent()) {
                throw new IllegalArgumentException("a command cannot be deferred or rewritten, and saves no fields");
            }
            // It is kept for good, so it is held to the size of any other reply.
            verdict.reply().ifPresent(Packed::of);
            return new Ruling(
                    verdict.refusal().orElse(null),
                    verdict.transaction()
                            .map(given -> Deals.of(given, game, "command " + key, nowMs))
                            .orElse(null),
                    verdict.reply().orElse(null));
        });
    }
}
