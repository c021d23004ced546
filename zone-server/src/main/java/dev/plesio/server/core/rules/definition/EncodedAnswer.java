package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.game.Page;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.records.RecordMapper;
import dev.plesio.server.records.v1.Records;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An answer as it has arrived.
 *
 * @param encoded the reply if the outcome is {@code DONE}, and otherwise the reason
 */
public record EncodedAnswer<Q extends Message>(
        Q question, Answer.Outcome outcome, @Nullable EncodedMessage encoded) implements Answer<Q> {
    @Override
    public <R extends Message> Optional<R> reply(Class<R> type) {
        return encoded == null || outcome != Outcome.DONE ? Optional.empty() : encoded.as(type);
    }

    @Override
    public <R extends Message> Optional<Page<R>> page(Class<R> type) {
        return reply(Records.Page.class).map(page -> RecordMapper.decode(page, type));
    }

    @Override
    public String reason() {
        return encoded == null || outcome == Outcome.DONE
                ? ""
                : encoded.as(StringValue.class).map(StringValue::getValue).orElse("");
    }
}
