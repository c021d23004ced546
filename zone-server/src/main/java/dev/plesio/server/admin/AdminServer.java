package dev.plesio.server.admin;

import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.routes.ScatterGather;
import dev.plesio.server.cluster.Workers;
import dev.plesio.server.http.Listeners;
import dev.plesio.server.http.OneRequest;
import dev.plesio.server.http.Pages;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/**
 * The admin port's HTTP server. It answers health probes and serves the console's files itself, and passes authorised
 * API requests to the {@link RouteTable}.
 */
public final class AdminServer implements AutoCloseable {
    private static final String HINT = "Try /, /health, /ready, /metrics or /api/nodes.";

    private final AdminContext node;
    private final NetworkSettings settings;
    private final RouteTable routes;

    private final EventLoopGroup thread = Listeners.threads(1, "plesio-admin");
    private final Workers workers = new Workers("plesio-admin-route");

    /** A separate pool, because the routes' threads may all be waiting for these answers. */
    private final Workers answerers = new Workers("plesio-admin-answer");

    private final Channel listener;

    /** Starts serving at once, and answering the queries of other nodes' admin ports. */
    public AdminServer(AdminContext node) throws IOException {
        this.node = node;
        this.settings = node.settings().network();
        this.routes = new RouteTable(node);
        node.rpc().setHandler((question, reply) -> answerers.start(() -> ScatterGather.answer(node, question, reply)));
        try {
            this.listener = Listeners.bind(thread, settings.admin(), channel -> new Exchange().serve(channel));
        } catch (IOException e) {
            Listeners.stop(thread);
            throw e;
        }
        listener.config().setAutoRead(true);
    }

    public Endpoint endpoint() {
        return settings.admin().withPort(Listeners.portOf(listener));
    }

    @Override
    public void close() {
        workers.stop();
        answerers.stop();
        routes.close();
        Listeners.stop(thread);
    }

    private final class Exchange extends OneRequest {
        @Override
        protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
            if (path.startsWith("/api/") || path.equals("/metrics")) {
                try {
                    AdminAuth.check(request, settings.adminToken(), settings.admin());
                    ApiRequest copy = ApiRequest.of(request, context.channel());
                    if (!workers.start(() -> answerIfConnected(context, copy))) {
                        throw ApiException.unavailable("too many requests are waiting");
                    }
                } catch (ApiException error) {
                    error.reply().send(context);
                }
            } else if (!refusesWrite(context, request)) {
                answerWithoutToken(request, path).send(context);
            }
        }

        private Reply answerWithoutToken(FullHttpRequest request, String path) {
            return switch (path) {
                case "/health" -> Reply.line(HttpResponseStatus.OK, "alive");
                case "/ready" ->
                    node.status().get().ready()
                            ? Reply.line(HttpResponseStatus.OK, "ready")
                            : Reply.line(HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready");
                case "/balanced" ->
                    node.status().get().ready() && node.cluster().load().hasItsShare()
                            ? Reply.line(HttpResponseStatus.OK, "balanced")
                            : Reply.line(HttpResponseStatus.SERVICE_UNAVAILABLE, "not balanced");
                default ->
                    Pages.CONSOLE
                            .answer(path, request.headers(), List.of())
                            .orElseGet(() -> Reply.line(HttpResponseStatus.NOT_FOUND, HINT));
            };
        }

        /** Skips a request whose caller has disconnected while it was queued. */
        private void answerIfConnected(ChannelHandlerContext context, ApiRequest request) {
            if (context.channel().isActive()) {
                Reply reply = routes.answer(request);
                try {
                    context.executor().execute(() -> reply.send(context));
                } catch (RejectedExecutionException stopped) {
                    // The node has stopped, and the socket is closed.
                }
            }
        }
    }
}
