package dev.plesio.server.core.persistence;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.saves.v1.Saves;

/** Makes the rows of lasting NPCs. {@link SaveCodec#npc} reads one. */
public final class NpcSaves {
    private NpcSaves() {}

    /** Its footing takes account of the map, but not of doors. */
    public static Saves.Zone.Npc of(EntityState npc, WorldConfig config, long nowMs) {
        WorldInfo world = config.info(npc.zone().world());
        GameplayState gameplay = npc.gameplay();
        Saves.Pose pose = SaveCodec.poseOf(npc.track(world), nowMs);
        // A solid stays where it was built, whatever the map becomes.
        boolean stays = isSolid(npc, config) || !world.terrain().isOpen(positionOf(pose));
        return Saves.Zone.Npc.newBuilder()
                .setId(npc.id())
                .setPose(pose)
                .setState(SaveCodec.stateOf(gameplay, config.game()))
                .setExclusive(gameplay.visibility().exclusive())
                .addAllListed(gameplay.visibility().players())
                .setAmended(gameplay.refs().lastPatch())
                .setFooting(stays ? Saves.Zone.Footing.FOOTING_UNSPECIFIED : Saves.Zone.Footing.FOOTING_OFF_WALLS)
                .build();
    }

    public static boolean isSolid(EntityState npc, WorldConfig config) {
        return config.game().kinds().get(npc.gameplay().encodedState().kind()).shape() != null;
    }

    public static Vec3 positionOf(Saves.Pose pose) {
        return new Vec3(pose.getX(), pose.getY(), pose.getZ());
    }
}
