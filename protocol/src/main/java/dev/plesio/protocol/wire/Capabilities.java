package dev.plesio.protocol.wire;

import dev.plesio.protocol.v1.Wire;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;

/** The optional parts of the protocol, which a client names in its {@code Hello} and a game may need. */
public final class Capabilities {
    /** What Plesio's own clients implement. */
    public static final List<Wire.Capability> ALL = List.copyOf(
            EnumSet.complementOf(EnumSet.of(Wire.Capability.CAPABILITY_UNSPECIFIED, Wire.Capability.UNRECOGNIZED)));

    private Capabilities() {}

    /** Those of the required capabilities that a client does not name. */
    public static List<Wire.Capability> missing(Collection<Wire.Capability> required, Wire.Hello hello) {
        return required.stream()
                .filter(capability -> !hello.getCapabilitiesList().contains(capability))
                .toList();
    }
}
