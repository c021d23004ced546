package dev.plesio.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.client.internal.net.Reconnector;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Who logs in, and the client's options. Immutable: each method returns a changed copy. */
public final class Login {
    private static final int MAX_VERSION_CHARACTERS = 64;
    private static final int MAX_PAYLOAD_BYTES = 4_096;
    private static final long DEFAULT_RETRY_MS = 60_000;

    /** Enough for a whole cluster to restart. */
    private static final long DEFAULT_RESUME_MS = 300_000;

    /** Puts the guest name or the token into a hello. */
    private final UnaryOperator<Wire.Hello.Builder> identity;

    /** The hello without the identity. */
    private final Wire.Hello baseHello;

    private final @Nullable Function<WorldInfo, Vec3> spawn;

    final Sync sync;
    final @Nullable Datagrams datagrams;
    private final long resumeMs;
    private final long retryMs;

    private Login(
            UnaryOperator<Wire.Hello.Builder> identity,
            Wire.Hello baseHello,
            @Nullable Function<WorldInfo, Vec3> spawn,
            Sync sync,
            @Nullable Datagrams datagrams,
            long resumeMs,
            long retryMs) {
        this.identity = identity;
        this.baseHello = baseHello;
        this.spawn = spawn;
        this.sync = sync;
        this.datagrams = datagrams;
        this.resumeMs = resumeMs;
        this.retryMs = retryMs;
    }

    /** A guest, known only by a name of 1 to 64 characters. A later login with that name replaces this one. */
    public static Login guest(String name) {
        return of(hello -> hello.setGuestName(name));
    }

    /**
     * The account that a JSON Web Token names. Each {@link Client#connect} asks the supplier once, on the caller's
     * thread, so it can return a fresh token. Resuming needs no token.
     */
    public static Login token(Supplier<String> token) {
        return of(hello -> hello.setToken(Objects.requireNonNull(token.get(), "the supplier gave no token")));
    }

    /**
     * Tells the game's login rule which version of the game's client this is.
     *
     * @throws IllegalArgumentException if it has over 64 characters
     */
    public Login clientVersion(String version) {
        if (version.codePointCount(0, version.length()) > MAX_VERSION_CHARACTERS) {
            throw new IllegalArgumentException(
                    "a client's version has at most " + MAX_VERSION_CHARACTERS + " characters: " + version);
        }
        return withHello(baseHello.toBuilder().setClientVersion(version));
    }

    /**
     * Gives the game's login rule a message, such as the choice of a character.
     *
     * @throws IllegalArgumentException if it has over 4,096 bytes
     */
    public Login payload(Message payload) {
        if (payload.getSerializedSize() > MAX_PAYLOAD_BYTES) {
            throw new IllegalArgumentException("a login's payload has at most " + MAX_PAYLOAD_BYTES
                    + " bytes, and this one has " + payload.getSerializedSize());
        }
        return withHello(baseHello.toBuilder().setPayload(payload.toByteString()));
    }

    /**
     * Asks to start at a position. It is honoured only if the server has {@code world.free-spawn} and the position is
     * open.
     */
    public Login spawnAt(Vec3 position) {
        return spawnAt(world -> position);
    }

    /** Asks to start at a position that is chosen once the world is known, during {@link Client#update}. */
    public Login spawnAt(Function<WorldInfo, Vec3> choice) {
        return new Login(identity, baseHello, choice, sync, datagrams, resumeMs, retryMs);
    }

    /** Chooses whether important actions are predicted. The default is {@link Sync#ADAPTIVE}. */
    public Login sync(Sync method) {
        return new Login(identity, baseHello, spawn, Objects.requireNonNull(method), datagrams, resumeMs, retryMs);
    }

    /**
     * Exchanges minor messages directly with other players (peer-to-peer), where the server allows it. They learn this
     * player's IP address, so ask the player first. The socket serves one client, which closes it.
     */
    public Login withPeers(Datagrams socket) {
        return new Login(identity, baseHello, spawn, sync, socket, resumeMs, retryMs);
    }

    /**
     * Sets how long the client tries to resume after losing its connection. The default is five minutes. Zero turns
     * resuming off.
     *
     * @throws IllegalArgumentException if the time is negative
     */
    public Login resumeFor(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("the time to resume for is negative: " + time);
        }
        return new Login(identity, baseHello, spawn, sync, datagrams, TimeUnit.MILLISECONDS.convert(time), retryMs);
    }

    /**
     * Sets how long the client keeps trying to log in while the nodes are full, stopping or unavailable. The default is
     * a minute. With zero it tries each address once.
     *
     * @throws IllegalArgumentException if the time is negative
     */
    public Login retryFor(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("the time to retry for is negative: " + time);
        }
        return new Login(identity, baseHello, spawn, sync, datagrams, resumeMs, TimeUnit.MILLISECONDS.convert(time));
    }

    ClientFrame hello() {
        return ClientFrame.newBuilder()
                .setHello(identity.apply(baseHello.toBuilder()))
                .build();
    }

    Reconnector.Options reconnectOptions() {
        return new Reconnector.Options(this::resumeHello, retryMs, resumeMs);
    }

    private ClientFrame resumeHello(ByteString ticket) {
        return ClientFrame.newBuilder()
                .setHello(
                        baseHello.toBuilder().setResume(Wire.Resume.newBuilder().setTicket(ticket)))
                .build();
    }

    ClientFrame enter(WorldInfo world, int peerPort) {
        Wire.Enter.Builder enter = Wire.Enter.newBuilder().setPeerPort(peerPort);
        if (spawn != null) {
            enter.setPosition(MotionCodec.writePosition(Avatar.finite("spawn position", spawn.apply(world))));
        }
        return ClientFrame.newBuilder().setEnter(enter).build();
    }

    /**
     * The enter of a resume. If the login chose a spawn position, it asks for the current one in case of a new start.
     */
    ClientFrame enterAgain(@Nullable Vec3 current, int peerPort, long lastNotice) {
        Wire.Enter.Builder enter = Wire.Enter.newBuilder().setPeerPort(peerPort).setLastNotice(lastNotice);
        if (spawn != null && current != null) {
            enter.setPosition(MotionCodec.writePosition(current));
        }
        return ClientFrame.newBuilder().setEnter(enter).build();
    }

    private static Login of(UnaryOperator<Wire.Hello.Builder> identity) {
        Wire.Hello baseHello = Wire.Hello.newBuilder()
                .setVersion(WelcomeCodec.PROTOCOL_VERSION)
                .addAllCapabilities(Capabilities.ALL)
                .build();
        return new Login(identity, baseHello, null, Sync.ADAPTIVE, null, DEFAULT_RESUME_MS, DEFAULT_RETRY_MS);
    }

    private Login withHello(Wire.Hello.Builder changed) {
        return new Login(identity, changed.build(), spawn, sync, datagrams, resumeMs, retryMs);
    }
}
