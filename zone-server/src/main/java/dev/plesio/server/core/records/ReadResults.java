package dev.plesio.server.core.records;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.records.v1.Records;

/** Turns the store's result for a read into the answer for the rule. */
public final class ReadResults {
    private ReadResults() {}

    /** If a row cannot be migrated, the cause is logged and the whole read fails, since a page with a gap would mislead. */
    public static Envelope of(ActorMessage.ReadRecords read, Result result, WorldConfig config, Counters counters) {
        Records.Page stored = result instanceof Result.RecordsRead records ? records.page() : null;
        if (stored == null) {
            return failure(read, "the store is unavailable");
        }
        Records.Page page = new RuleSandbox(config.game().log(), counters::count, config.tickMs())
                .runUntimed("the loading of a " + stored.getType(), () -> RecordMapper.migrated(stored, config.game()));
        if (page == null) {
            return failure(read, "a record cannot be loaded");
        }
        String type = Records.Page.getDescriptor().getFullName();
        return read.replyTo().answer(Answer.Outcome.DONE, new EncodedMessage(type, page.toByteArray()));
    }

    private static Envelope failure(ActorMessage.ReadRecords read, String reason) {
        return read.replyTo().answer(Answer.Outcome.FAILED, EncodedMessage.of(StringValue.of(reason)));
    }
}
