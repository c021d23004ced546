package dev.plesio.server.gateway;

import dev.plesio.server.core.runtime.Counters.Event;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.http.OneRequest;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.network.Proxies;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a new socket through the connection limit, the PROXY header, TLS and the check of its page's origin. It then
 * turns a request for {@code /play} into a WebSocket, and leaves any other to the playable page.
 */
@SuppressWarnings("FutureReturnValueIgnored") // If an answer cannot be written, the socket closes.
final class Upgrade extends OneRequest {
    static final String PATH = "/play";

    private static final Logger LOG = LoggerFactory.getLogger(Upgrade.class);
    private static final String VERSION = "13";

    /** Most libraries show nothing of a refused WebSocket but the status line. */
    private static final HttpResponseStatus NEEDS_TLS = new HttpResponseStatus(400, "This port needs wss://");

    private static final HttpResponseStatus WRONG_ORIGIN = new HttpResponseStatus(403, "Not in gateway.origins");

    /** Netty must not close on a bad frame by itself: the client is first told why. */
    private static final WebSocketDecoderConfig DECODING = WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(Limits.FRAME_BYTES)
            .closeOnProtocolViolation(false)
            .build();

    private final GamePort port;
    private final LoopThread loopThread;
    private final boolean hasPlace;

    /** The client's address, as far as it is known by now. */
    private InetAddress source;

    /** Starts the pipeline of a socket that was just accepted. */
    Upgrade(GamePort port, LoopThread loopThread, Channel channel) {
        this.port = port;
        this.loopThread = loopThread;
        this.source = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        ConnectionLimiter<Channel> limiter = port.limiter();
        ConnectionLimiter.Arrival<Channel> arrival = limiter.arrive(channel);
        channel.closeFuture().addListener(closed -> limiter.closed(channel));
        arrival.displaced().ifPresent(displaced -> {
            port.counters().count(Event.SOCKETS_DISPLACED);
            displaced.close();
        });
        this.hasPlace = arrival.hasPlace();
        if (!hasPlace) {
            port.counters().count(Event.SOCKETS_REFUSED);
        }
        Proxies proxies = port.settings().proxies();
        if (proxies.header() == Proxies.Header.PROXY_PROTOCOL && proxies.trusts(source)) {
            Runnable malformed = () -> refused(Event.PROXY_HEADERS_REFUSED, "a trusted proxy must send a PROXY header");
            channel.pipeline()
                    .addLast(new HAProxyMessageDecoder(), new ProxyHeader(client -> source = client, malformed));
        }
        port.tls()
                .ifPresent(tls -> channel.pipeline()
                        .addLast(tls.newHandler(() -> refused(Event.TLS_FAILURES, "the TLS handshake failed"))));
    }

    @Override
    protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
        if (!refusesWrite(context, request)) {
            replyTo(context.channel(), request.headers(), path)
                    .ifPresentOrElse(reply -> reply.send(context), () -> upgrade(context, request));
        }
    }

    /** Empty if the request may become a WebSocket. */
    private Optional<Reply> replyTo(Channel channel, HttpHeaders headers, String path) {
        source = ForwardedHeaders.clientOf(source, headers, port.settings().proxies());
        if (port.tls().isPresent() && channel.pipeline().get(SslHandler.class) == null) {
            refused(Event.TLS_FAILURES, "it came without TLS");
            return Optional.of(Reply.line(NEEDS_TLS, "This port speaks TLS. Connect with wss://."));
        }
        // Only browsers must name an origin, and only they can be made to connect against their user's will.
        if (!headers.getAll(HttpHeaderNames.ORIGIN).stream()
                .allMatch(port.settings().origins()::allows)) {
            refused(Event.ORIGINS_REFUSED, "its page is not in gateway.origins");
            return Optional.of(Reply.line(WRONG_ORIGIN, "This page's origin is not in gateway.origins."));
        }
        if (!hasPlace) {
            return Optional.of(Reply.line(
                    HttpResponseStatus.SERVICE_UNAVAILABLE, "This node has gateway.max-connections clients."));
        }
        String version = headers.get(HttpHeaderNames.SEC_WEBSOCKET_VERSION);
        if (!path.equals(PATH)) {
            // A client that has left out the path must not be sent the page.
            Optional<Reply> file = version == null ? port.page().answer(path, headers) : Optional.empty();
            return file.or(() -> Optional.of(Reply.line(
                    HttpResponseStatus.NOT_FOUND, "This is a Plesio node. Clients open a WebSocket to " + PATH)));
        }
        if (!VERSION.equals(version)) {
            return Optional.of(Reply.line(
                            HttpResponseStatus.UPGRADE_REQUIRED, PATH + " takes a WebSocket, version " + VERSION + ".")
                    .with(HttpHeaderNames.SEC_WEBSOCKET_VERSION, VERSION)
                    .with(HttpHeaderNames.UPGRADE, "websocket")
                    .with(HttpHeaderNames.CONNECTION, "upgrade, close"));
        }
        return Optional.empty();
    }

    private void upgrade(ChannelHandlerContext context, FullHttpRequest request) {
        Channel channel = context.channel();
        try {
            new WebSocketServerHandshaker13(PATH, null, DECODING).handshake(channel, request);
        } catch (WebSocketHandshakeException e) {
            Reply.line(HttpResponseStatus.BAD_REQUEST, String.valueOf(e.getMessage()))
                    .send(context);
            return;
        }
        if (channel.isOpen()) {

            // SocketWriter makes the frames.
            channel.pipeline().remove(WebSocketFrameEncoder.class);
            channel.pipeline()
                    .addLast(new ClientSocket(
                            channel, loopThread, source, () -> port.limiter().loggedIn(channel)))
                    .remove(this);
        }
    }

    private void refused(Event event, String cause) {
        port.counters().count(event);
        LOG.info("Refused {}: {}", source.getHostAddress(), cause);
    }
}
