package dev.plesio.bots.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The lower bound on a server's cost (the {@code floor} workload): a process that only writes one packet of the
 * {@code field} workload's size to each socket every 100 ms. No server can keep latency within 100 ms for much less.
 */
final class SocketWriteBaseline {
    private static final int FRAME_BYTES = 56;
    private static final int TICKS_PER_ROUND = 10;
    private static final long TICK_NS = 10_000_000;

    private SocketWriteBaseline() {}

    public static void main(String[] args) throws IOException {
        new Thread(SocketWriteBaseline::endWithParent).start();
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.INET)
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4_096);
        listener.configureBlocking(false);
        System.out.println(listener.socket().getLocalPort());
        ByteBuffer frame =
                ByteBuffer.allocateDirect(FRAME_BYTES).put((byte) 0x82).put((byte) (FRAME_BYTES - 2));
        List<SocketChannel> sockets = new ArrayList<>();
        long startNs = System.nanoTime();
        for (long tick = 1; ; tick++) {
            for (SocketChannel socket = listener.accept(); socket != null; socket = listener.accept()) {
                socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
                socket.write(US_ASCII.encode("HTTP/1.1 101 Switching Protocols\r\n\r\n"));
                sockets.add(socket);
            }
            for (int i = (int) (tick % TICKS_PER_ROUND); i < sockets.size(); i += TICKS_PER_ROUND) {
                sockets.get(i).write(frame.clear());
            }
            LockSupport.parkNanos(startNs + tick * TICK_NS - System.nanoTime());
        }
    }

    private static void endWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("plesio: lost the parent process: " + e.getMessage());
        }
        Runtime.getRuntime().halt(0);
    }
}
