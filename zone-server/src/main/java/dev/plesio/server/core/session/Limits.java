package dev.plesio.server.core.session;

/** What one client may do. Each is far above real use; past it the command is refused, or the connection ends. */
public final class Limits {
    public static final int FRAME_BYTES = 64 << 10;

    /** Frames and commands together. The burst covers what piles up while a link stalls for the max age. */
    public static final int MESSAGES_PER_S = 500;

    public static final int MESSAGE_BURST = 2_000;
    public static final int BYTES_PER_S = 512 << 10;

    /** Twice what a resume may send again. */
    public static final int BYTE_BURST = 4 << 20;

    /** What a report of a peer's message counts as besides its bytes, which may be very few. */
    static final int HEARD_BYTES = 64;

    /** In all, before the Enter. */
    public static final int LOGIN_MESSAGES = 400;

    public static final int LOGIN_BYTES = 2 * FRAME_BYTES;
    public static final int UNSETTLED_COMMANDS = 2_048;
    public static final int UNSETTLED_BYTES = 2 << 20;
    public static final int NAME_CHARACTERS = 64;

    /** As in OpenID Connect. */
    public static final int SUBJECT_CHARACTERS = 255;

    public static final int TOKEN_BYTES = 8_192;
    public static final int LOGIN_PAYLOAD_BYTES = 4_096;

    /** Of what is addressed to the client, and so may not be dropped. */
    public static final int UNSENT_BYTES = 1 << 20;

    /** How many peers one message may have gone to without the server. */
    public static final int PEERS_REACHED = 32;

    /** How many entities one message may be aimed at. */
    public static final int AIMS = 8;

    /** Lower ports belong to the services of the client's machine, which peers must not be pointed at. */
    static final int LOWEST_PEER_PORT = 1_024;

    /** From opening the socket to asking for an avatar. */
    static final int LOGIN_MS = 20_000;

    /** How long a connection waits for any word from its player before it gives up. */
    static final int WORLD_SILENCE_MS = 30_000;

    private Limits() {}
}
