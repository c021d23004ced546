package dev.plesio.protocol.message;

/** The currency of the test transactions in probes.proto. Each character issues its own, so a coin shows its origin. */
public final class ProbeCoins {
    /** How many coins each character starts with. */
    public static final long STOCK = 1_000_000_000_000_000_000L;

    private ProbeCoins() {}

    public static String stackOf(long issuer) {
        return "plesio.probe." + issuer;
    }
}
