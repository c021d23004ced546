package dev.plesio.server.gateway;

import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Counters.Event;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.network.Proxies;
import dev.plesio.server.tls.Identity;
import dev.plesio.server.tls.Renewable;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a new socket before it becomes a client: the connection limit, the PROXY header, TLS and the page's origin.
 */
final class SocketAcceptor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SocketAcceptor.class);

    /** Most libraries show nothing of a refused WebSocket but the status line. */
    private static final HttpResponseStatus NEEDS_TLS = new HttpResponseStatus(400, "This port needs wss://");

    private static final HttpResponseStatus WRONG_ORIGIN = new HttpResponseStatus(403, "Not in gateway.origins");

    private final NetworkSettings settings;
    private final Counters counters;
    private final Optional<TlsPipeline> tlsPipeline;
    private final ConnectionLimiter<Channel> limiter;

    SocketAcceptor(NetworkSettings settings, Optional<Renewable<Identity>> tls, Counters counters) {
        this.settings = settings;
        this.counters = counters;
        this.tlsPipeline = tls.map(given -> new TlsPipeline(given, settings.gatewayThreads()));
        this.limiter = new ConnectionLimiter<>(settings.maxConnections());
    }

    /** Starts the pipeline of a socket that was just accepted. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
    PendingSocket receive(Channel channel, InetSocketAddress peer) {
        ConnectionLimiter.Arrival<Channel> arrival = limiter.arrive(channel);
        channel.closeFuture().addListener(closed -> limiter.closed(channel));
        arrival.displaced().ifPresent(displaced -> {
            counters.count(Event.SOCKETS_DISPLACED);
            displaced.close();
        });
        if (!arrival.hasPlace()) {
            counters.count(Event.SOCKETS_REFUSED);
        }
        PendingSocket pending = new PendingSocket(channel, arrival.hasPlace(), peer.getAddress());
        Proxies proxies = settings.proxies();
        if (proxies.header() == Proxies.Header.PROXY_PROTOCOL && proxies.trusts(peer.getAddress())) {
            ProxyHeader.expect(
                    channel.pipeline(),
                    client -> pending.source = client,
                    () -> pending.refused(Event.PROXY_HEADERS_REFUSED, "a trusted proxy must send a PROXY header"));
        }
        tlsPipeline.ifPresent(tls -> channel.pipeline()
                .addLast(tls.newHandler(() -> pending.refused(Event.TLS_FAILURES, "the TLS handshake failed"))));
        return pending;
    }

    int socketCount() {
        return limiter.size();
    }

    @Override
    public void close() {
        tlsPipeline.ifPresent(TlsPipeline::close);
    }

    /** The checks of one socket that is not yet a client. Only the socket's own thread uses it. */
    final class PendingSocket {
        private final Channel channel;
        private final boolean hasPlace;
        private InetAddress source;

        private PendingSocket(Channel channel, boolean hasPlace, InetAddress source) {
            this.channel = channel;
            this.hasPlace = hasPlace;
            this.source = source;
        }

        /** Checks the socket's HTTP request, and returns the refusal if it may not become a WebSocket. */
        Optional<Reply> checkRequest(HttpHeaders headers) {
            source = ForwardedHeaders.clientOf(source, headers, settings.proxies());
            if (tlsPipeline.isPresent() && channel.pipeline().get(SslHandler.class) == null) {
                refused(Event.TLS_FAILURES, "it came without TLS");
                return Optional.of(Reply.line(NEEDS_TLS, "This port speaks TLS. Connect with wss://."));
            }
            // Only browsers must name an origin, and only they can be made to connect against their user's will.
            if (!headers.getAll(HttpHeaderNames.ORIGIN).stream().allMatch(settings.origins()::allows)) {
                refused(Event.ORIGINS_REFUSED, "its page is not in gateway.origins");
                return Optional.of(Reply.line(WRONG_ORIGIN, "This page's origin is not in gateway.origins."));
            }
            return hasPlace
                    ? Optional.empty()
                    : Optional.of(Reply.line(
                            HttpResponseStatus.SERVICE_UNAVAILABLE, "This node has gateway.max-connections clients."));
        }

        /** The client's address, as far as it is known by now. */
        InetAddress source() {
            return source;
        }

        private void refused(Event event, String cause) {
            counters.count(event);
            LOG.info("Refused {}: {}", source.getHostAddress(), cause);
        }

        void loggedIn() {
            limiter.loggedIn(channel);
        }
    }
}
