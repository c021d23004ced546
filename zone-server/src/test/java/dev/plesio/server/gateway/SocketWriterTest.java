package dev.plesio.server.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.http.Listeners;
import dev.plesio.server.settings.network.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SocketWriterTest {
    private static final int[] SIZES = {0, 125, 126, 5_001, SocketWriter.BUFFER_BYTES - 4};
    private static final int FRAMES = 200;

    /** Each round fills the socket, so some frame is cut in two, and the next round begins on an empty pipeline. */
    @Test
    void framesArriveWholeAndInOrderThroughAFullSocket() throws Exception {
        EventLoopGroup thread = Listeners.threads(1, "outlet-test");
        CompletableFuture<Channel> accepted = new CompletableFuture<>();
        Channel listener = Listeners.bind(thread, new Endpoint("127.0.0.1", 0), accepted::complete);
        listener.config().setAutoRead(true);
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), Listeners.portOf(listener))) {
            client.setSoTimeout(60_000);
            Channel channel = accepted.get();
            channel.config().setOption(ChannelOption.SO_SNDBUF, 64 << 10);
            channel.pipeline().addLast(new WebSocket13FrameEncoder(false));
            SocketWriter writer = new SocketWriter(channel, ByteBuffer.allocateDirect(SocketWriter.BUFFER_BYTES));
            DataInputStream in = new DataInputStream(client.getInputStream());

            for (int round = 0; round < 2; round++) {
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
                    assertThat(in.readNBytes(code == 126 ? in.readUnsignedShort() : code))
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
            channel.pipeline().addLast(new WebSocket13FrameEncoder(false), new SimpleChannelInboundHandler<ByteBuf>() {
                @Override
                protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                    read.append(bytes.toString(UTF_8));
                }

                @Override
                public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
                    // It follows the bytes.
                }
            });
            SocketWriter writer = new SocketWriter(channel, ByteBuffer.allocateDirect(SocketWriter.BUFFER_BYTES));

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
        byte[] bytes = new byte[number == FRAMES ? SocketWriter.BUFFER_BYTES : SIZES[number % SIZES.length]];
        new Random(number).nextBytes(bytes);
        return bytes;
    }

    /** Sends from the middle of an array, and then overwrites it. */
    private static void send(SocketWriter writer, byte[] frame) {
        byte[] borrowed = new byte[frame.length + 6];
        System.arraycopy(frame, 0, borrowed, 3, frame.length);
        writer.send(borrowed, 3, frame.length);
        Arrays.fill(borrowed, (byte) 0);
    }
}
