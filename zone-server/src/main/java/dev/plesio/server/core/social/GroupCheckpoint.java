package dev.plesio.server.core.social;

import com.google.protobuf.Message;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.recovery.ChangedRecords;
import dev.plesio.server.core.recovery.ReceivedMessages;
import dev.plesio.server.core.recovery.Recoverable;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.GroupState;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A group's checkpoint, which is one record. After a crash the group still opens its save first. The record names the
 * saves that it includes, and any other save is newer: its saved fields, members and persistent timers then count.
 */
public final class GroupCheckpoint implements Recoverable {

    private static final long KEY = 0;

    /** The record. Its {@code saves} are the checksums of those that the store may have and that it includes. */
    public record Entry(GroupState.Contents contents, List<Long> saves) {}

    static final class State {
        /** What a crashed predecessor has left, until the store has answered. */
        private @Nullable Entry found;

        /** Empty until the group has been loaded. */
        private List<Long> saves = List.of();

        private long patchedSave;

        /** Whether the record is kept as it was, and that record. */
        private boolean isHeld;

        private @Nullable Entry held;
    }

    private final State state;
    private final GroupState group;
    private final ReliableEndpoint endpoint;
    private final GameDefinition game;

    /** A successor writes a whole checkpoint first. */
    private final transient ChangedRecords changes = new ChangedRecords();

    GroupCheckpoint(State state, GroupState group, ReliableEndpoint endpoint, GameDefinition game) {
        this.state = state;
        this.group = group;
        this.endpoint = endpoint;
        this.game = game;
    }

    /** Whether {@link #load} will continue from a checkpoint. */
    boolean isRecovering() {
        return state.found != null;
    }

    /** Gives the group its state. Returns false if that needs the save, and this version of the game cannot load it. */
    boolean load(byte @Nullable [] save) {
        Entry found = state.found;
        state.found = null;
        if (found != null) {
            changed();
        }
        if (found != null && (save == null || found.saves.contains(checksumOf(save)))) {
            group.restore(found.contents);
        } else if (save != null && !group.load(save)) {
            return false;
        } else if (found != null) {
            group.restore(withUnsaved(group.contents(), found.contents));
        }
        state.saves = List.of(checksumOf(save));
        return true;
    }

    /** Keeps the record as it is now, until {@link #release}. Before {@link #load} there may be none. */
    void hold() {
        state.held = record(KEY);
        state.isHeld = true;
    }

    void release() {
        state.isHeld = false;
        state.held = null;
        changed();
    }

    void changed() {
        changes.critical(KEY);
    }

    /**
     * This save is about to be written, and any before it has been.
     *
     * @param patched whether it has the fields of a transaction, which the group takes only once that has committed
     */
    void onSaving(byte[] save, boolean patched) {
        if (patched) {
            state.patchedSave = checksumOf(save);
        } else {
            state.saves = List.of(state.saves.get(state.saves.size() - 1), checksumOf(save));
            changes.minor(KEY);
        }
    }

    void onPatchCommitted() {
        state.saves = List.of(state.patchedSave);
    }

    @Override
    public ChangedRecords changes() {
        return changes;
    }

    @Override
    public void forEachKey(LongConsumer action) {
        action.accept(KEY);
    }

    @Override
    public @Nullable Entry record(long key) {
        if (state.isHeld) {
            return state.held;
        } else if (state.found != null || state.saves.isEmpty()) {
            return state.found;
        }
        return group.isEmpty() && !group.isPersistent() ? null : new Entry(group.contents(), state.saves);
    }

    @Override
    public void recover(List<Object> records, long nowMs) {
        for (Object record : records) {
            if (record instanceof ReceivedMessages.Last last) {
                endpoint.recover(last.sender(), last.number(), nowMs);
            } else {
                state.found = (Entry) record;
            }
        }
    }

    /** Adds what no save has. Fields of another version of the game, or that would not fit, are left out. */
    private GroupState.Contents withUnsaved(GroupState.Contents stored, GroupState.Contents older) {
        if (stored.edition() != older.edition()) {
            return stored;
        }
        Message saved = group.decode(stored.fields());
        Message.Builder both = saved.toBuilder();
        group.decode(older.fields()).getAllFields().forEach((field, value) -> {
            boolean isRivalSet = field.getContainingOneof() != null && saved.hasOneof(field.getContainingOneof());
            if (!PersistenceSchema.isSaved(field) && !isRivalSet) {
                both.setField(field, value);
            }
        });
        Message fields = both.build();
        PendingTimers pending = older.timers();
        List<PendingTimers.Timer> timers = Stream.concat(
                        stored.timers().timers().stream(),
                        pending.timers().stream()
                                .filter(timer ->
                                        !game.persistence().has(timer.message().type())))
                .toList();
        return new GroupState.Contents(
                fields.getSerializedSize() > EncodedState.MAX_BYTES ? stored.fields() : EncodedState.of(0, fields),
                stored.members(),
                new PendingTimers(timers, pending.questions(), pending.deferred(), pending.lastActorMessage()),
                stored.edition(),
                stored.attempts());
    }

    private static long checksumOf(byte @Nullable [] save) {
        CRC32C crc = new CRC32C();
        crc.update(save == null ? new byte[0] : save);
        return (long) Arrays.hashCode(save) << 32 | crc.getValue();
    }
}
