package dev.plesio.client.net;

import dev.plesio.client.Transport;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.URI;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.PKIXReason;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One WebSocket, and the addresses to try after it. Made by a {@link Network}. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that is reported.
public final class WebSocket implements Transport {
    /** The largest packet is the one with the terrain. */
    private static final int MAX_FRAME_BYTES = 20 << 20;

    /** More than the commands that a client may have unacknowledged. */
    private static final int MAX_UNSENT_BYTES = 8 << 20;

    private static final int MAX_HANDSHAKE_BYTES = 8 << 10;
    private static final int CONNECT_TIMEOUT_MS = 15_000;
    private static final String PLAY_PATH = "/play";

    private final Addresses addresses;
    private final Trust trust;
    private final EventLoop loop;
    private volatile boolean closed;
    private volatile @Nullable Channel channel;

    WebSocket(Addresses addresses, Trust trust, EventLoop loop) {
        this.addresses = addresses;
        this.trust = trust;
        this.loop = loop;
    }

    /** The thread that serves this socket. A bot that runs its frames here needs no thread of its own. */
    public ScheduledExecutorService thread() {
        return loop;
    }

    /** The address that this socket opens. */
    public URI url() {
        return addresses.current();
    }

    /** A socket to the next address, on the same thread. */
    @Override
    public Optional<Transport> redial() {
        return Optional.of(new WebSocket(addresses.next(), trust, loop));
    }

    /**
     * A socket to the first suggested address. After it come the game's own addresses, and then the other suggestions.
     * A {@code ws://} suggestion is skipped if this socket uses {@code wss://}, and a loopback one unless this socket
     * is on loopback.
     */
    @Override
    public Optional<Transport> relocate(List<URI> suggested) {
        return Optional.of(new WebSocket(addresses.suggesting(suggested), trust, loop));
    }

    @Override
    public int addresses() {
        return addresses.order().size();
    }

    @Override
    public void open(Events events) {
        URI url = addresses.current();
        Reader reader = new Reader(url, events);
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNSENT_BYTES, MAX_UNSENT_BYTES))
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MS)
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel created) throws SSLException {
                        // The socket may open, and its first packet be sent, before connect() returns.
                        channel = created;
                        if (Addresses.isEncrypted(url)) {
                            SslHandler tls = trust.newHandler(created.alloc(), url.getHost(), portOf(url));
                            tls.setHandshakeTimeoutMillis(CONNECT_TIMEOUT_MS);
                            created.pipeline().addLast(tls);
                        }
                        created.pipeline()
                                .addLast(new HttpClientCodec(), new HttpObjectAggregator(MAX_HANDSHAKE_BYTES))
                                .addLast(new WebSocketClientProtocolHandler(protocol(url)))
                                .addLast(new WebSocketFrameAggregator(MAX_FRAME_BYTES), reader);
                    }
                })
                .connect(url.getHost(), portOf(url));
        channel = connecting.channel();
        if (closed) {
            connecting.channel().close();
        }
        connecting.addListener(result -> {
            if (!result.isSuccess()) {
                reader.report("cannot connect to " + url + ": " + describe(result.cause()));
            }
        });
    }

    @Override
    public void send(byte[] frame) {
        Channel open = channel;
        if (open != null && open.isActive()) {
            open.writeAndFlush(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(frame)), open.voidPromise());
        }
    }

    @Override
    public void close() {
        closed = true;
        Channel open = channel;
        if (open != null && open.isOpen()) {
            open.close();
        }
    }

    private static int portOf(URI url) {
        return url.getPort() >= 0 ? url.getPort() : Addresses.isEncrypted(url) ? 443 : 80;
    }

    private static WebSocketClientProtocolConfig protocol(URI url) {
        return WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri(url)
                .maxFramePayloadLength(MAX_FRAME_BYTES)
                .handshakeTimeoutMillis(CONNECT_TIMEOUT_MS)
                .generateOriginHeader(false)
                .withUTF8Validator(false)
                .forceCloseTimeoutMillis(1_000)
                .build();
    }

    private static String describe(Throwable problem) {
        return Objects.requireNonNullElse(
                problem.getMessage(), problem.getClass().getSimpleName());
    }

    private static String describeTls(Throwable problem) {
        if (problem instanceof NotSslRecordException) {
            return "the server does not speak TLS. Did you mean ws://?";
        }
        if (problem instanceof CertPathBuilderException
                || (problem instanceof CertPathValidatorException invalid
                        && invalid.getReason() == PKIXReason.NO_TRUST_ANCHOR)) {
            return "the server's certificate is not from an authority that this client trusts";
        }
        Throwable cause = problem.getCause();
        return cause == null ? describe(problem) : describeTls(cause);
    }

    private static String hint(URI url, Throwable problem) {
        return problem instanceof WebSocketClientHandshakeException && !PLAY_PATH.equals(url.getPath())
                ? ". Did you mean " + url.getScheme() + "://" + url.getRawAuthority() + PLAY_PATH + "?"
                : "";
    }

    private static final class Reader extends SimpleChannelInboundHandler<BinaryWebSocketFrame> {
        private final URI url;
        private final Events events;
        private boolean reported;

        Reader(URI url, Events events) {
            this.url = url;
            this.events = events;
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
                events.opened();
            } else if (event == WebSocketClientProtocolHandler.ClientHandshakeStateEvent.HANDSHAKE_TIMEOUT) {
                report(url + " did not answer the WebSocket handshake");
            } else if (event instanceof SslHandshakeCompletionEvent tls && !tls.isSuccess()) {
                report("TLS with " + url + " failed: " + describeTls(tls.cause()));
            }
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, BinaryWebSocketFrame frame) {
            if (!reported) {
                events.received(ByteBufUtil.getBytes(frame.content()));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
            report("the connection to " + url + " failed: " + describe(problem) + hint(url, problem));
            context.close();
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            report(url + " left over " + MAX_UNSENT_BYTES + " bytes unread");
            context.close();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            report("the connection to " + url + " was closed");
        }

        void report(String cause) {
            if (!reported) {
                reported = true;
                events.closed(cause);
            }
        }
    }
}
