package dev.plesio.server.core.session.outbound;

import com.google.protobuf.UnknownFieldSet;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.HashMap;
import java.util.Map;

/** Describes a world for a client. Each map's terrain is encoded once, and then attached as an unknown field. */
public final class WorldEncoder {
    private final WorldConfig config;
    private final Map<String, UnknownFieldSet> terrains = new HashMap<>();

    public WorldEncoder(WorldConfig config) {
        this.config = config;
    }

    Wire.World encode(WorldKey world) {
        return Wire.World.newBuilder()
                .setMap(world.map())
                .setInstance(world.instance())
                .setUnknownFields(terrains.computeIfAbsent(world.map(), map -> encodeTerrain(world)))
                .build();
    }

    private UnknownFieldSet encodeTerrain(WorldKey world) {
        UnknownFieldSet.Field.Builder terrain = UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(
                        WelcomeCodec.write(config.info(world).terrain()).toByteString());
        return UnknownFieldSet.newBuilder()
                .addField(Wire.World.GROUND_FIELD_NUMBER, terrain.build())
                .build();
    }
}
