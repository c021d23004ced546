package dev.plesio.server.settings.network;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of IP addresses in CIDR form: those that share their first bits with one address. */
public record Subnet(InetAddress address, int bits) {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern V4 = Pattern.compile(OCTET + "(?:\\." + OCTET + "){3}");
    private static final Pattern V6 = Pattern.compile("[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,43}");
    private static final Pattern CIDR = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

    /** Parses a numeric IP address. It never looks a name up, since the text may come from a client. */
    public static Optional<InetAddress> literal(String text) {
        try {
            if (V4.matcher(text).matches()) {
                return Optional.of(InetAddress.getByName(text));
            }
            return V6.matcher(text).matches() ? Optional.of(InetAddress.getByName("[" + text + "]")) : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    /** Parses a range such as {@code 10.0.0.0/8}, or a single address. */
    static Optional<Subnet> parse(String text) {
        Matcher parts = CIDR.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return literal(parts.group(1))
                .map(first ->
                        new Subnet(first, parts.group(2) == null ? sizeOf(first) : Integer.parseInt(parts.group(2))))
                .filter(subnet -> subnet.bits <= sizeOf(subnet.address));
    }

    public boolean contains(InetAddress other) {
        return sizeOf(other) == sizeOf(address) && prefixOf(other).equals(prefixOf(address));
    }

    private BigInteger prefixOf(InetAddress any) {
        return new BigInteger(1, any.getAddress()).shiftRight(sizeOf(any) - bits);
    }

    private static int sizeOf(InetAddress address) {
        return address.getAddress().length * Byte.SIZE;
    }
}
