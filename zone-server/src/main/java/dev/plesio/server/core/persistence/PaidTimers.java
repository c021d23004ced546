package dev.plesio.server.core.persistence;

import com.google.protobuf.ByteString;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;

/** The timers that transactions set. They commit in a state patch, which their entity or group then applies once. */
public final class PaidTimers {
    private PaidTimers() {}

    public static Saves.Timer save(PendingTimers.Timer timer) {
        return Saves.Timer.newBuilder()
                .setDueMs(timer.dueMs())
                .setId(timer.id())
                .setType(timer.message().type())
                .setMessage(ByteString.copyFrom(timer.message().encoded()))
                .build();
    }

    public static PendingTimers of(List<Saves.Timer> saved) {
        return with(PendingTimers.EMPTY, saved);
    }

    /** These have been paid for, so no limit refuses them. */
    public static PendingTimers with(PendingTimers timers, List<Saves.Timer> paid) {
        return timers.plusUnchecked(paid.stream()
                .map(timer -> new PendingTimers.Timer(
                        timer.getDueMs(),
                        new EncodedMessage(timer.getType(), timer.getMessage().toByteArray()),
                        0,
                        timer.getId()))
                .toList());
    }

    /** Whether the timers stay within their limits when those of the patches are added. */
    public static boolean fit(PendingTimers timers, List<Saves.Amendment> statePatches) {
        List<Saves.Timer> paid = statePatches.stream()
                .flatMap(statePatch -> statePatch.getTimersList().stream())
                .toList();
        return with(timers, paid).areWithinLimits();
    }
}
