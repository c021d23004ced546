package dev.plesio.server.sql.saves;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.saves.v1.Pending;
import dev.plesio.server.saves.v1.Saves;

/**
 * Encodes final saves, which actors write as they stop, for files and for other nodes. Also merges a final save with a
 * stored save that its owner never loaded.
 */
public final class FinalSaves {
    private FinalSaves() {}

    public static Pending.FinalSave write(Request.FinalSave finalSave) {
        Request.Save save = finalSave.save();
        return Pending.FinalSave.newBuilder()
                .setOwner(save.owner().key())
                .setEpoch(save.epoch())
                .setRevision(save.revision())
                .setData(ByteString.copyFrom(save.data()))
                .setEnds(save.endedLogin())
                .addAllMembers(save.members())
                .setTimeMs(save.timeMs())
                .setOpened(finalSave.opened())
                .setLogin(finalSave.login())
                .build();
    }

    public static Request.FinalSave read(Pending.FinalSave finalSave) {
        return new Request.FinalSave(
                new Request.Save(
                        new Owner(finalSave.getOwner()),
                        finalSave.getEpoch(),
                        finalSave.getRevision(),
                        finalSave.getData().toByteArray(),
                        finalSave.getEnds(),
                        finalSave.getMembersList(),
                        0,
                        finalSave.getTimeMs()),
                finalSave.getOpened(),
                finalSave.getLogin());
    }

    /** The save that an owner would have written, had it read the stored one first. */
    public static Request.Save merged(Request.Save save, byte[] stored) {
        try {
            // For a door that is in both saves, the first entry wins, which is the final save's.
            Message both = save.owner().isCharacter()
                    ? merged(Saves.Character.parseFrom(save.data()), Saves.Character.parseFrom(stored))
                    : Saves.Zone.parseFrom(save.data()).toBuilder()
                            .mergeFrom(stored)
                            .build();
            return save.withData(both.toByteArray());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("the save of " + save.owner().key() + " cannot be read", e);
        }
    }

    /** Keeps the stored state patches. When the character is loaded, it applies those that it has missed. */
    private static Saves.Character merged(Saves.Character finalSave, Saves.Character stored) {
        Saves.Character.Builder both = finalSave.toBuilder()
                .addAllAmendments(stored.getAmendmentsList())
                .addAllEarlierAttempts(stored.getEarlierAttemptsList());
        if (stored.hasEntrance()
                && stored.getMap().equals(finalSave.getMap())
                && stored.getInstance().equals(finalSave.getInstance())) {
            both.setEntrance(stored.getEntrance());
        }
        return both.build();
    }
}
