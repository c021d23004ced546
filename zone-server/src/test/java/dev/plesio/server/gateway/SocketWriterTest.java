package dev.plesio.server.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.http.Listeners;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.tls.Identity;
import dev.plesio.server.tls.TestCa;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.OpenSslEngine;
import io.netty.handler.ssl.SslHandler;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SocketWriterTest {
    private static final int[] SIZES = {
        0, 125, 126, 5_001, SocketWriter.PIECE_BYTES - 4, SocketWriter.PIECE_BYTES, 65_535, 65_536
    };
    private static final int FRAMES = 200;

    /** Each round fills the socket, so some frame is cut in two, and the next round begins on an empty pipeline. */
    @ParameterizedTest
    @ValueSource(strings = {"plain", "rsa:2048", "ed25519"})
    void framesArriveWholeAndInOrderThroughAFullSocket(String key, @TempDir Path folder) throws Exception {
        TestCa testCa = new TestCa(folder);
        boolean isPlain = key.equals("plain");
        TestCa.Pair pair = testCa.issue("node", isPlain ? "ed25519" : key, TestCa.LOOPBACK, "ca");
        SocketFactory sockets =
                isPlain ? SocketFactory.getDefault() : testCa.context(null).getSocketFactory();
        EventLoopGroup thread = Listeners.threads(1, "outlet-test");
        CompletableFuture<Channel> accepted = new CompletableFuture<>();
        Channel listener = Listeners.bind(thread, new Endpoint("127.0.0.1", 0), accepted::complete);
        listener.config().setAutoRead(true);
        try (TlsPipeline tls = new TlsPipeline(Identity.renewable(pair.certificate(), pair.key()), 1);
                Socket client = sockets.createSocket(InetAddress.getLoopbackAddress(), Listeners.portOf(listener))) {
            client.setSoTimeout(60_000);
            Channel channel = accepted.get();
            channel.config().setOption(ChannelOption.SO_SNDBUF, 64 << 10);
            CompletableFuture<SocketWriter> spoken = new CompletableFuture<>();
            thread.submit(() -> channel.pipeline()
                            .addLast(tls.newHandler(() -> {}), new SimpleChannelInboundHandler<ByteBuf>() {
                                @Override
                                protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                                    spoken.complete(new SocketWriter(channel));
                                }
                            }))
                    .get();
            client.getOutputStream().write(0);
            SocketWriter writer = spoken.get();
            assertThat(channel.pipeline().first() instanceof SslHandler ssl && ssl.engine() instanceof OpenSslEngine)
                    .as("uses BoringSSL")
                    .isEqualTo(key.startsWith("rsa"));
            DataInputStream in = new DataInputStream(client.getInputStream());

            for (int round = 0; round < 3; round++) {
                if (round > 0 && client instanceof SSLSocket secured) {
                    // In TLS 1.3 this asks for a key update, which the server answers among its frames.
                    secured.startHandshake();
                }
                boolean writable = thread.submit(() -> {
                            for (int i = 0; i <= FRAMES; i++) {
                                send(writer, frame(i));
                            }
                            return writer.isWritable();
                        })
                        .get();

                assertThat(writable && round == 0).as("writable though full").isFalse();
                for (int i = 0; i <= FRAMES; i++) {
                    assertThat(in.readUnsignedByte()).isEqualTo(0x82);
                    int code = in.readUnsignedByte();
                    assertThat(in.readNBytes(
                                    code < 126 ? code : code == 126 ? in.readUnsignedShort() : (int) in.readLong()))
                            .isEqualTo(frame(i));
                }
                assertThat(thread.submit(writer::isWritable).get()).isTrue();
            }
        } finally {
            Listeners.stop(thread);
        }
    }

    @Test
    void whatAClientSentBeforeItsResetIsReadThoughAWriteFailsFirst() throws Exception {
        EventLoopGroup thread = Listeners.threads(1, "outlet-test");
        CompletableFuture<Channel> accepted = new CompletableFuture<>();
        Channel listener = Listeners.bind(thread, new Endpoint("127.0.0.1", 0), accepted::complete);
        listener.config().setAutoRead(true);
        try {
            Socket client = new Socket(InetAddress.getLoopbackAddress(), Listeners.portOf(listener));
            Channel channel = accepted.get();
            StringBuilder read = new StringBuilder();
            channel.pipeline().addLast(new SimpleChannelInboundHandler<ByteBuf>() {
                @Override
                protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                    read.append(bytes.toString(UTF_8));
                }

                @Override
                public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
                    // It follows the bytes.
                }
            });
            SocketWriter writer = thread.submit(() -> new SocketWriter(channel)).get();

            // On the socket's own thread, so that it cannot read in between.
            thread.submit(() -> {
                        try (client) {
                            client.getOutputStream().write("logout".getBytes(UTF_8));
                            client.setSoLinger(true, 0);
                        }
                        send(writer, frame(1));
                        return writer;
                    })
                    .get();

            assertThat(channel.closeFuture().await(60_000)).isTrue();
            assertThat(read).hasToString("logout");
        } finally {
            Listeners.stop(thread);
        }
    }

    private static byte[] frame(int number) {
        byte[] bytes = new byte[SIZES[number % SIZES.length]];
        new Random(number).nextBytes(bytes);
        return bytes;
    }

    /** Sends from the middle of an array, and then overwrites it. */
    private static void send(SocketWriter writer, byte[] frame) {
        byte[] borrowed = new byte[frame.length + 6];
        System.arraycopy(frame, 0, borrowed, 3, frame.length);
        writer.send(SocketWriter.BINARY, borrowed, 3, frame.length);
        Arrays.fill(borrowed, (byte) 0);
    }
}
