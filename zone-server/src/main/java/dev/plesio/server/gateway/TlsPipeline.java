package dev.plesio.server.gateway;

import dev.plesio.server.tls.Identity;
import dev.plesio.server.tls.Renewable;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.OpenSslCachingX509KeyManagerFactory;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** TLS on the game port. A handshake takes up to milliseconds, so handshakes queue up, and cannot keep players waiting. */
final class TlsPipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TlsPipeline.class);

    /** Some game engines have no TLS 1.3 yet. */
    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** Several seconds of work. A socket whose handshake does not fit in the queue is closed. */
    private static final int MAX_WAITING = 4_096;

    private static final int HANDSHAKE_GAP_US = 200;
    private static final int RENEW_EVERY_S = 2;
    private static final byte HANDSHAKE_RECORD = 22;

    private final Renewable<Identity> files;
    private final ExecutorService handshakes;
    private final ScheduledExecutorService renewals =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("plesio-certificate", true));

    private volatile SslContext sslContext;

    @SuppressWarnings("FutureReturnValueIgnored") // A renewal logs its own failures.
    TlsPipeline(Renewable<Identity> files, int threads) {
        this.files = files;

        this.sslContext = contextOf(files.current());
        this.handshakes = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                new DefaultThreadFactory("plesio-handshake", true));
        renewals.scheduleWithFixedDelay(this::renew, RENEW_EVERY_S, RENEW_EVERY_S, TimeUnit.SECONDS);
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
                SslHandler handler = sslContext.newHandler(context.alloc(), pacedBy(context.executor()));
                // The deadline for the HTTP request covers the handshake.
                handler.setHandshakeTimeoutMillis(0);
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

    /**
     * The JDK signs in the task, but BoringSSL does so afterwards, on the socket's thread. So the next task waits for a
     * timer on that thread, which lets the gateway's ticks run in between.
     */
    private Executor pacedBy(EventExecutor socketThread) {
        return task -> handshakes.execute(() -> {
            task.run();
            socketThread
                    .schedule(() -> {}, HANDSHAKE_GAP_US, TimeUnit.MICROSECONDS)
                    .awaitUninterruptibly();
        });
    }

    private void renew() {
        Identity before = files.current();
        if (!files.renew().equals(before)) {
            try {
                sslContext = contextOf(files.current());
            } catch (UncheckedIOException e) {
                LOG.warn("The new certificate cannot be used. What was read before stays in use", e);
            }
        }
    }

    /** Netty cannot give BoringSSL an Ed25519 key. */
    private static SslContext contextOf(Identity identity) {
        if (!OpenSsl.isAvailable()) {
            LOG.warn(
                    "TLS uses the JDK, which is slower, because BoringSSL did not load: {}",
                    String.valueOf(OpenSsl.unavailabilityCause()));
        }
        boolean isNative = OpenSsl.isAvailable() && !identity.keyAlgorithm().equals("EdDSA");
        try {
            return SslContextBuilder.forServer(
                            isNative ? new OpenSslCachingX509KeyManagerFactory(identity.keys()) : identity.keys())
                    .sslProvider(isNative ? SslProvider.OPENSSL : SslProvider.JDK)
                    .protocols(PROTOCOLS)
                    .build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
