package dev.plesio.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** HTTP by hand, for the paths and headers that a library would put right or refuse. */
public final class RawHttp {
    private RawHttp() {}

    /** Asks a server on loopback, and returns the whole answer with one character for each byte. */
    public static String exchange(int port, String methodAndPath, String body, String... headers) throws IOException {
        String head = Stream.concat(
                        Stream.of(methodAndPath + " HTTP/1.1", "Content-Length: " + body.getBytes(UTF_8).length),
                        Stream.of(headers))
                .collect(Collectors.joining("\r\n", "", "\r\n\r\n"));
        try (Socket socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port)) {
            socket.setSoTimeout(90_000);
            socket.getOutputStream().write((head + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }
}
