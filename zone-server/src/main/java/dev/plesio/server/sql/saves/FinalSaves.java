package dev.plesio.server.sql.saves;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.saves.v1.Pending;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.Owners;
import org.jspecify.annotations.Nullable;

/** Final saves as bytes: for files, for other nodes, and for the store when their owner never read its save. */
public final class FinalSaves {
    private FinalSaves() {}

    public static Pending.FinalSave write(Request.FinalSave last) {
        Request.Save save = last.save();
        return Pending.FinalSave.newBuilder()
                .setOwner(Owners.key(save.owner()))
                .setEpoch(save.epoch())
                .setRevision(save.revision())
                .setData(ByteString.copyFrom(save.data()))
                .setEnds(save.ends())
                .addAllMembers(save.members())
                .setTimeMs(save.timeMs())
                .setOpened(last.opened())
                .setLogin(last.login())
                .build();
    }

    public static Request.FinalSave read(Pending.FinalSave last) {
        return new Request.FinalSave(
                new Request.Save(
                        Owners.parse(last.getOwner()),
                        last.getEpoch(),
                        last.getRevision(),
                        last.getData().toByteArray(),
                        last.getEnds(),
                        last.getMembersList(),
                        0,
                        last.getTimeMs()),
                last.getOpened(),
                last.getLogin());
    }

    /** The save that an owner would have written, had it read the stored one first. */
    public static Request.Save merged(Request.Save save, byte @Nullable [] stored) {
        if (stored == null) {
            return save;
        }
        try {
            // Of two entries for a door, the first counts.
            Message both = save.owner().type() == Owner.Type.CHARACTER
                    ? merged(Saves.Character.parseFrom(save.data()), Saves.Character.parseFrom(stored))
                    : Saves.Zone.parseFrom(save.data()).toBuilder()
                            .mergeFrom(stored)
                            .build();
            return new Request.Save(
                    save.owner(),
                    save.epoch(),
                    save.revision(),
                    both.toByteArray(),
                    save.ends(),
                    save.members(),
                    save.inventoryVersion(),
                    save.timeMs());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("the save of " + Owners.key(save.owner()) + " cannot be read", e);
        }
    }

    /** As it is loaded, the character takes those of the stored amendments that it has missed. */
    private static Saves.Character merged(Saves.Character last, Saves.Character stored) {
        Saves.Character.Builder both = last.toBuilder()
                .addAllAmendments(stored.getAmendmentsList())
                .addAllEarlierAttempts(stored.getEarlierAttemptsList());
        if (stored.hasEntrance()
                && stored.getMap().equals(last.getMap())
                && stored.getInstance().equals(last.getInstance())) {
            both.setEntrance(stored.getEntrance());
        }
        return both.build();
    }
}
