package dev.plesio.server.gateway;

import dev.plesio.server.tls.GatewayTls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * TLS on the game port. A handshake takes milliseconds, so it runs on separate threads from those that serve players.
 */
final class TlsPipeline implements AutoCloseable {
    /** Several seconds of work. A socket whose handshake does not fit in the queue is closed. */
    private static final int MAX_WAITING = 4_096;

    private static final int RENEW_EVERY_S = 2;
    private static final byte HANDSHAKE_RECORD = 22;

    private final GatewayTls tls;
    private final ExecutorService handshakes;
    private final ScheduledExecutorService renewals =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("plesio-certificate", true));

    @SuppressWarnings("FutureReturnValueIgnored") // A renewal logs its own failures.
    TlsPipeline(GatewayTls tls, int threads) {
        this.tls = tls;
        this.handshakes = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new DefaultThreadFactory("plesio-handshake", true));
        renewals.scheduleWithFixedDelay(tls::renew, RENEW_EVERY_S, RENEW_EVERY_S, TimeUnit.SECONDS);
    }

    /**
     * A handler that becomes an {@link SslHandler} if the socket starts with TLS. Otherwise it removes itself, so that
     * the client can be told in plain HTTP to use {@code wss://}.
     */
    ChannelHandler newHandler(Runnable failed) {
        return new ByteToMessageDecoder() {
            @Override
            protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
                if (in.getByte(in.readerIndex()) != HANDSHAKE_RECORD) {
                    context.pipeline().remove(this);
                    return;
                }
                SslHandler handler = new SslHandler(tls.newEngine(), handshakes);
                handler.handshakeFuture().addListener(handshake -> {
                    if (!handshake.isSuccess()) {
                        failed.run();
                    }
                });
                context.pipeline().replace(this, "tls", handler);
            }
        };
    }

    @Override
    public void close() {
        renewals.shutdownNow();
        handshakes.shutdownNow();
    }
}
