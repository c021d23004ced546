package dev.plesio.server.core.session;

/**
 * The limits on one client. Each is far above normal use. Exceeding one refuses the command or closes the connection.
 */
public final class Limits {
    public static final int FRAME_BYTES = 64 << 10;

    /**
     * Counts packets and commands together. The burst covers the backlog of a link that stalls for a move's maximum
     * age.
     */
    public static final int MESSAGES_PER_S = 500;

    public static final int MESSAGE_BURST = 2_000;
    public static final int BYTES_PER_S = 512 << 10;

    /** Twice what a client may resend on a resume. */
    public static final int BYTE_BURST = 4 << 20;

    /** Added to the size of each report of a peer's message, since a report may have very few bytes. */
    static final int PEER_REPORT_BYTES = 64;

    /** The total that a client may send before its Enter. */
    public static final int LOGIN_MESSAGES = 400;

    public static final int LOGIN_BYTES = 2 * FRAME_BYTES;
    public static final int UNACKNOWLEDGED_COMMANDS = 2_048;
    public static final int UNACKNOWLEDGED_BYTES = 2 << 20;
    public static final int NAME_CHARACTERS = 64;

    /** The limit in OpenID Connect. */
    public static final int SUBJECT_CHARACTERS = 255;

    public static final int TOKEN_BYTES = 8_192;
    public static final int LOGIN_PAYLOAD_BYTES = 4_096;

    /** Queued messages that are addressed to the client, and so cannot be dropped. */
    public static final int UNSENT_BYTES = 1 << 20;

    /** How many peers a client may have sent one message to directly. */
    public static final int PEERS_REACHED = 32;

    /** How many entities one message may be aimed at. */
    public static final int AIMS = 8;

    /** Lower ports belong to system services on the client's machine, which peers must not be directed at. */
    static final int LOWEST_PEER_PORT = 1_024;

    /** The time allowed from opening the socket to the Enter. */
    static final int LOGIN_MS = 20_000;

    /** How long a connection waits to hear from its Player actor before it gives up. */
    static final int WORLD_SILENCE_MS = 30_000;

    private Limits() {}
}
