package dev.plesio.server.core.persistence;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.saves.v1.Saves;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks, encodes and applies state patches: the fields of a state and the timers that a transaction saves atomically with its changes
 * of inventory. In the saved format a patch is called an {@code Amendment}.
 */
public final class StatePatches {
    /** How many patches are kept after they have been applied. */
    public static final int KEPT = 8;

    static final String NO_ROOM_FOR_TIMER = "no room for the timer";

    private static final int REMEMBERED_ATTEMPTS = 64;

    private StatePatches() {}

    /**
     * Makes a transaction's patch, and checks it against the state that it is for.
     *
     * @param taken the number of the last patch that was applied to the state. The result carries it until it commits.
     */
    public static Saves.Amendment of(Transaction transaction, long attempt, Message state, long taken) {
        Message fields = transaction.savedFields().orElse(null);
        if (fields == null) {
            return Saves.Amendment.newBuilder()
                    .setNumber(taken)
                    .setAttempt(attempt)
                    .build();
        }
        String kind = fields.getDescriptorForType().getFullName();
        if (fields.getClass() != state.getClass()) {
            throw new IllegalArgumentException("this transaction can save fields of a "
                    + state.getDescriptorForType().getFullName() + ", and not of a " + kind);
        }
        Saves.Amendment statePatch = Saves.Amendment.newBuilder()
                .setNumber(taken)
                .setAttempt(attempt)
                .setKind(kind)
                .addAllCleared(transaction.clearedFields())
                .setFields(fields.toByteString())
                .build();
        if (!fit(List.of(statePatch), state)) {
            throw new IllegalArgumentException(
                    "with these fields the state would have over " + EncodedState.MAX_BYTES + " bytes");
        }
        return statePatch;
    }

    /**
     * Why a patch cannot commit, or null if it can. A patch is refused if it sets a field that another has changed
     * since its rule ran, as it was computed from an old value: five claims in a row would all spend the same voucher.
     *
     * @param committed the latest patches, oldest first
     * @param taken the number of the last that was applied to {@code state}
     */
    public static @Nullable String refusalOf(
            Saves.Amendment next, List<Saves.Amendment> committed, Message state, PendingTimers timers, long taken) {
        List<Saves.Amendment> unseen = committed.stream()
                .filter(other -> other.getNumber() > next.getNumber())
                .toList();
        // With this many unseen patches, an older one that changed the field may have been dropped.
        if (next.getClearedList().stream()
                .anyMatch(field -> unseen.size() >= KEPT || unseen.stream().anyMatch(other -> changes(other, field)))) {
            return "another transaction has changed its fields";
        }
        Stream<Saves.Amendment> missed = committed.stream().filter(other -> other.getNumber() > taken);
        List<Saves.Amendment> pending = Stream.concat(missed, Stream.of(next)).toList();
        if (next.getTimersCount() > 0 && !PaidTimers.fit(timers, pending)) {
            return NO_ROOM_FOR_TIMER;
        }
        return fit(pending, state) ? null : "no room in the state";
    }

    private static boolean changes(Saves.Amendment statePatch, int field) {
        ByteString fields = statePatch.getFields();
        return statePatch.getClearedList().contains(field)
                || without(List.of(field), fields).size() < fields.size();
    }

    /** Whether a state stays within its size limit when these are applied in order. */
    private static boolean fit(List<Saves.Amendment> statePatches, Message state) {
        Message after = state;
        for (Saves.Amendment statePatch : statePatches) {
            if (statePatch.getKind().equals(state.getDescriptorForType().getFullName())) {
                after = applied(statePatch, after);
            }
        }
        return after.getSerializedSize() <= EncodedState.MAX_BYTES;
    }

    public static EncodedMessage pack(Saves.Amendment statePatch) {
        return new EncodedMessage(Saves.Amendment.getDescriptor().getFullName(), statePatch.toByteArray());
    }

    public static Saves.Amendment unpack(EncodedMessage statePatch) {
        return statePatch.as(Saves.Amendment.class).orElseThrow();
    }

    /**
     * The latest attempts, with one more. The store reports a transaction that is run again as committed, and its
     * fields must then not be applied a second time.
     */
    public static List<Long> remember(List<Long> attempts, long attempt) {
        return Stream.concat(attempts.stream(), Stream.of(attempt))
                .skip(Math.max(0, attempts.size() + 1 - REMEMBERED_ATTEMPTS))
                .toList();
    }

    public static Message applied(Saves.Amendment statePatch, Message state) {
        return Prototypes.parse(state.getClass(), applied(statePatch, state.toByteString()))
                .orElseThrow(() -> new IllegalArgumentException(
                        "with these fields the " + statePatch.getKind() + " would lack a required one"));
    }

    /** For a state that has yet to be migrated. */
    static ByteString applied(Saves.Amendment statePatch, ByteString state) {
        return without(statePatch.getClearedList(), state).concat(statePatch.getFields());
    }

    /** The other fields keep their order, since the last case of a oneof counts. */
    static ByteString without(List<Integer> fields, ByteString state) {
        ByteString kept = ByteString.EMPTY;
        CodedInputStream in = state.newCodedInput();
        try {
            for (int start = 0; !in.isAtEnd(); start = in.getTotalBytesRead()) {
                int tag = in.readTag();
                in.skipField(tag);
                if (!fields.contains(WireFormat.getTagFieldNumber(tag))) {
                    kept = kept.concat(state.substring(start, in.getTotalBytesRead()));
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("a saved state is no protobuf message", e);
        }
        return kept;
    }
}
