package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.server.http.Listeners;
import dev.plesio.server.http.OneRequest;
import dev.plesio.server.http.Pages;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.Endpoint;
import dev.plesio.server.settings.NetworkSettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Serves {@code /health}, {@code /ready} and {@code /api/node}. */
public final class AdminServer implements AutoCloseable {
    private final NetworkSettings settings;
    private final EventLoopGroup thread = Listeners.threads(1, "plesio-admin");
    private final Channel listener;
    private volatile Supplier<NodeStatus> status;

    /** Starts to serve at once, as a node that is not ready. */
    public AdminServer(NetworkSettings settings, NodeStatus.Game game) throws IOException {
        this.status = () -> new NodeStatus(false, game, List.of(), 0, 0, 0, Map.of());
        this.settings = settings;
        try {
            this.listener = Listeners.bind(thread, settings.admin(), channel -> new Routes().serve(channel));
        } catch (IOException e) {
            Listeners.stop(thread);
            throw e;
        }
        listener.config().setAutoRead(true);
    }

    public void report(Supplier<NodeStatus> newStatus) {
        status = newStatus;
    }

    public Endpoint endpoint() {
        return settings.admin().withPort(Listeners.portOf(listener));
    }

    @Override
    public void close() {
        Listeners.stop(thread);
    }

    private final class Routes extends OneRequest {
        private static final ObjectMapper JSON = new ObjectMapper();

        @Override
        protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
            if (refusesWrite(context, request)) {
                return;
            }
            switch (path) {
                case "/health" -> answer(context, HttpResponseStatus.OK, "alive");
                case "/ready" -> {
                    boolean ready = status.get().ready();
                    answer(
                            context,
                            ready ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE,
                            ready ? "ready" : "not ready");
                }
                case "/api/node" -> {
                    if (isAuthorised(request)) {
                        Reply.json(HttpResponseStatus.OK, JSON.valueToTree(status.get()))
                                .send(context);
                    } else {
                        answer(context, HttpResponseStatus.UNAUTHORIZED, "Send admin.token as a Bearer token.");
                    }
                }
                default ->
                    Pages.CONSOLE
                            .answer(path, request.headers(), List.of())
                            .orElseGet(() ->
                                    Reply.line(HttpResponseStatus.NOT_FOUND, "Try /, /health, /ready or /api/node."))
                            .send(context);
            }
        }

        private boolean isAuthorised(FullHttpRequest request) {
            String given = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
            return settings.adminToken().isEmpty()
                    || MessageDigest.isEqual(
                            given.getBytes(StandardCharsets.ISO_8859_1),
                            ("Bearer " + settings.adminToken()).getBytes(StandardCharsets.UTF_8));
        }
    }
}
