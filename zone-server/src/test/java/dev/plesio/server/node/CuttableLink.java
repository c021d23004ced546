package dev.plesio.server.node;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;

/** Carries one TCP connection to a node on loopback, and fails as a test tells it to. */
public final class CuttableLink implements AutoCloseable {
    volatile boolean carriesUp = true;
    public volatile boolean carriesDown = true;
    volatile boolean hasCarried;

    private final ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Socket toNode;
    private final ByteArrayOutputStream carried = new ByteArrayOutputStream();

    public CuttableLink(Node node) throws IOException {
        toNode = new Socket(node.playUrl().getHost(), node.playUrl().getPort());
        new Thread(this::serve, "cable down").start();
    }

    public URI playUrl() {
        return URI.create("ws://" + door.getInetAddress().getHostAddress() + ":" + door.getLocalPort() + "/play");
    }

    /** Whether the node has sent this text. A client's bytes are masked. */
    boolean hasDelivered(String text) {
        return carried.toString(StandardCharsets.ISO_8859_1).contains(text);
    }

    /** Closes both ends. */
    void cut() throws IOException {
        door.close();
        toNode.close();
    }

    @Override
    public void close() throws IOException {
        cut();
    }

    private void serve() {
        try (door;
                Socket toClient = door.accept()) {
            hasCarried = true;
            new Thread(() -> pump(toClient, toNode, () -> carriesUp), "cable up").start();
            pump(toNode, toClient, () -> carriesDown);
        } catch (IOException e) {
            // It was cut before a client came.
        }
    }

    private void pump(Socket from, Socket to, BooleanSupplier carries) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[8_192];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                if (carries.getAsBoolean()) {
                    to.getOutputStream().write(buffer, 0, length);
                    carried.write(buffer, 0, length);
                }
            }
        } catch (IOException e) {
            // One end has closed, and now the other has too.
        }
    }
}
