package dev.plesio.server.core.zone.lasting;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One zone's requests to the store, in order. Its save holds only the changes since the last, which the store writes
 * to their rows. The save is opened only when there is something to write or a row to own.
 */
final class ZoneStore extends SaveWriter {
    static final class State {
        private final SaveWriter.State writer = new SaveWriter.State();

        /** The changes that the store has not confirmed. A final save repeats them. */
        private Saves.Zone unconfirmed = Saves.Zone.getDefaultInstance();
    }

    private final State state;
    private final Area area;
    private final ObjLongConsumer<Saves.Zone.Builder> takeChanges;

    /** @param takeChanges adds the changes since its last call to a save, given the time */
    ZoneStore(State state, ZoneServices services, ObjLongConsumer<Saves.Zone.Builder> takeChanges) {
        super(state.writer, services.actor(), Owner.area(services.environment().key()));
        this.state = state;
        this.area = Area.of(services.environment().key(), config.info().grid().zoneSizeM());
        this.takeChanges = takeChanges;
    }

    Area area() {
        return area;
    }

    /** Schedules a save within the save interval. */
    void changed(long nowMs) {
        openIfClosed(nowMs);
        markDirty(nowMs);
    }

    /** Writes the changes before any later request. */
    void flush(long nowMs) {
        openIfClosed(nowMs);
        saveNow(nowMs);
    }

    @Override
    protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
        Saves.Zone.Builder changes = state.unconfirmed.toBuilder();
        takeChanges.accept(changes, nowMs);
        state.unconfirmed = changes.build();
        return state.unconfirmed.getSerializedSize() == 0
                ? null
                : new Contents(changes.setArea(area.toSave()).build().toByteArray(), 0, List.of(), 0);
    }

    @Override
    protected @Nullable Contents unopenedContents(long nowMs) {
        return contents(null, nowMs);
    }

    @Override
    public void resume(long nowMs) {
        if (isOpening()) {
            open(0, (opened, thenMs) -> {}, nowMs);
        }
        super.resume(nowMs);
    }

    @Override
    protected void onSaved() {
        state.unconfirmed = Saves.Zone.getDefaultInstance();
        forgetWritten();
    }

    private void openIfClosed(long nowMs) {
        if (isClosed()) {
            open(0, (opened, thenMs) -> {}, nowMs);
        }
    }
}
