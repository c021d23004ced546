package dev.plesio.client;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who logs in, where they ask to start, and how they keep in step. Immutable. */
public final class Login {
    private final String guestName;
    private final @Nullable Function<WorldInfo, Vec3> spawn;

    final Sync sync;
    final @Nullable Datagrams datagrams;

    private Login(
            String guestName, @Nullable Function<WorldInfo, Vec3> spawn, Sync sync, @Nullable Datagrams datagrams) {
        this.sync = sync;
        this.datagrams = datagrams;
        this.guestName = guestName;
        this.spawn = spawn;
    }

    /** A guest, known only by a name of 1 to 64 characters. A later login with that name replaces this one. */
    public static Login guest(String name) {
        return new Login(name, null, Sync.ADAPTIVE, null);
    }

    /** Asks to start at a position. Only a server with {@code world.free-spawn} heeds that. */
    public Login spawnAt(Vec3 position) {
        return spawnAt(world -> position);
    }

    /** Asks to start at a position that is chosen once the world is known, during {@link Client#update}. */
    public Login spawnAt(Function<WorldInfo, Vec3> choice) {
        return new Login(guestName, choice, sync, datagrams);
    }

    /** Chooses when important messages begin. The default is {@link Sync#ADAPTIVE}. */
    public Login sync(Sync method) {
        return new Login(guestName, spawn, Objects.requireNonNull(method), datagrams);
    }

    /**
     * Agrees to exchange minor messages straight with other players, where the server allows it. They learn this
     * player's IP address, so ask the player first. The socket serves one connection, which closes it.
     */
    public Login withPeers(Datagrams socket) {
        return new Login(guestName, spawn, sync, socket);
    }

    ClientFrame hello() {
        return ClientFrame.newBuilder()
                .setHello(Wire.Hello.newBuilder()
                        .setVersion(Welcomes.PROTOCOL_VERSION)
                        .setGuestName(guestName))
                .build();
    }

    ClientFrame enter(WorldInfo world, int peerPort) {
        Wire.Enter.Builder enter = Wire.Enter.newBuilder().setPeerPort(peerPort);
        if (spawn != null) {
            enter.setPosition(Motions.writePosition(Avatar.finite("spawn position", spawn.apply(world))));
        }
        return ClientFrame.newBuilder().setEnter(enter).build();
    }
}
