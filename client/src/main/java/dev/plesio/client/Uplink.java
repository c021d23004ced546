package dev.plesio.client;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;

/** Numbers this client's commands, and sends them. */
final class Uplink {
    /** Half of what a server takes in one frame. */
    private static final int FULL_BYTES = 32 << 10;

    private final Transport transport;
    private final ClientFrame.Builder frame = ClientFrame.newBuilder();
    private long lastCommand;
    private int bytes;

    Uplink(Transport transport, long lastCommand) {
        this.transport = transport;
        this.lastCommand = lastCommand;
    }

    /** Adds a command to the next frame, and returns its number. */
    long add(Wire.Command.Builder command) {
        Wire.Command numbered = command.setNumber(++lastCommand).build();
        frame.addCommands(numbered);
        grow(numbered.getSerializedSize());
        return lastCommand;
    }

    void report(Wire.Delivery heard) {
        frame.addHeard(heard);
        grow(heard.getSerializedSize());
    }

    void flush() {
        if (bytes > 0) {
            transport.send(frame.build().toByteArray());
            frame.clear();
            bytes = 0;
        }
    }

    private void grow(int more) {
        bytes += more;
        if (bytes >= FULL_BYTES) {
            flush();
        }
    }
}
