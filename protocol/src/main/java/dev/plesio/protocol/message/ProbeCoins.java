package dev.plesio.protocol.message;

/** The currency of probes.proto. Each character issues its own, so that every coin shows who gave it. */
public final class ProbeCoins {
    /** What each character is given. */
    public static final long STOCK = 1_000_000_000_000_000_000L;

    private ProbeCoins() {}

    public static String stackOf(long issuer) {
        return "plesio.probe." + issuer;
    }
}
