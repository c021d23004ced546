package dev.plesio.server.core.records;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;

/** The two rules behind {@link Rules#onQuery}: one for the action, and one for the answer to its read. */
public record QueryAction<M extends Message, R extends Message>(
        Class<M> action, Class<R> rows, Rules.QueryRule<M, R> query, Rules.PageRule<M, R> reply) {

    /** Longer than a question waits, so that the answer always gives the verdict. */
    private static final Duration DEFERRAL = Duration.ofMinutes(1);

    public Verdict ask(Zone zone, Player player, M message) {
        zone.read(query.choose(zone, player, message), message);
        return Verdict.defer(DEFERRAL);
    }

    public void decide(Zone zone, Player player, Answer<M> answer) {
        player.decide(answer.page(rows)
                .map(page -> reply.judge(zone, player, answer.question(), page))
                .orElseGet(() ->
                        Verdict.refuse(answer.reason().isEmpty() ? "the store has not answered" : answer.reason())));
    }
}
