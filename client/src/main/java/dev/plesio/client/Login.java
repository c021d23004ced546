package dev.plesio.client;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who logs in, and where they ask to start. Immutable. */
public final class Login {
    private final String guestName;
    private final @Nullable Function<WorldInfo, Vec3> spawn;

    private Login(String guestName, @Nullable Function<WorldInfo, Vec3> spawn) {
        this.guestName = guestName;
        this.spawn = spawn;
    }

    /** A guest, known only by a name of 1 to 64 characters. A later login with that name replaces this one. */
    public static Login guest(String name) {
        return new Login(name, null);
    }

    /** Asks to start at a position. Only a server with {@code world.free-spawn} heeds that. */
    public Login spawnAt(Vec3 position) {
        return spawnAt(world -> position);
    }

    /** Asks to start at a position that is chosen once the world is known, during {@link Client#update}. */
    public Login spawnAt(Function<WorldInfo, Vec3> choice) {
        return new Login(guestName, choice);
    }

    ClientFrame hello() {
        return ClientFrame.newBuilder()
                .setHello(Wire.Hello.newBuilder()
                        .setVersion(Welcomes.PROTOCOL_VERSION)
                        .setGuestName(guestName))
                .build();
    }

    ClientFrame enter(WorldInfo world) {
        Wire.Enter.Builder enter = Wire.Enter.newBuilder();
        if (spawn != null) {
            enter.setPosition(Motions.writePosition(Avatar.finite("spawn position", spawn.apply(world))));
        }
        return ClientFrame.newBuilder().setEnter(enter).build();
    }
}
