package dev.plesio.server.admin;

import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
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
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Takes the admin port's requests. It answers probes and serves the console itself, and leaves the rest to the {@link RouteTable}. */
public final class AdminServer implements AutoCloseable {
    private final NetworkSettings settings;
    private final AdminAuth auth;
    private final EventLoopGroup thread = Listeners.threads(1, "plesio-admin");
    private final Workers workers = new Workers("plesio-admin-route");
    private final Channel listener;

    private volatile @Nullable RouteTable routeTable;

    /** Starts to serve at once, as a node that is not ready. */
    public AdminServer(NetworkSettings settings) throws IOException {
        this.settings = settings;
        this.auth = new AdminAuth(settings.adminToken(), settings.admin());
        try {
            this.listener = Listeners.bind(thread, settings.admin(), channel -> new Exchange().serve(channel));
        } catch (IOException e) {
            Listeners.stop(thread);
            throw e;
        }
        listener.config().setAutoRead(true);
    }

    /** From now on it answers for this node, also to the admin ports of the others. */
    public void represent(AdminContext node) {
        routeTable = new RouteTable(node);
    }

    public Endpoint endpoint() {
        return settings.admin().withPort(Listeners.portOf(listener));
    }

    @Override
    public void close() {
        workers.stop();
        Optional.ofNullable(routeTable).ifPresent(RouteTable::close);
        Listeners.stop(thread);
    }

    private final class Exchange extends OneRequest {
        @Override
        protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
            if (path.startsWith("/api/") || path.equals("/metrics")) {
                try {
                    auth.check(request);
                    begin(context, ApiRequest.of(request, (InetSocketAddress)
                            context.channel().remoteAddress()));
                } catch (ApiException apiException) {
                    apiException.reply().send(context);
                }
            } else if (!refusesWrite(context, request)) {
                answerAnyone(request, path).send(context);
            }
        }

        private Reply answerAnyone(FullHttpRequest request, String path) {
            return switch (path) {
                case "/health" -> Reply.line(HttpResponseStatus.OK, "alive");
                case "/ready" ->
                    Optional.ofNullable(routeTable).filter(RouteTable::isReady).isPresent()
                            ? Reply.line(HttpResponseStatus.OK, "ready")
                            : Reply.line(HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready");
                default ->
                    Pages.CONSOLE
                            .answer(path, request.headers(), List.of())
                            .orElseGet(() -> Reply.line(
                                    HttpResponseStatus.NOT_FOUND, "Try /, /health, /ready, /metrics or /api/nodes."));
            };
        }

        private void begin(ChannelHandlerContext context, ApiRequest request) throws ApiException {
            RouteTable routes = routeTable;
            if (routes == null) {
                throw ApiException.unavailable("the node is starting");
            }
            if (!workers.start(() -> finish(context, routes, request))) {
                throw ApiException.unavailable("too many requests are waiting");
            }
        }

        /** A request whose caller has given up while it waited is not begun. */
        private void finish(ChannelHandlerContext context, RouteTable routes, ApiRequest request) {
            if (context.channel().isActive()) {
                Reply reply = routes.answer(request);
                try {
                    context.executor().execute(() -> reply.send(context));
                } catch (RejectedExecutionException stopped) {
                    // The socket has closed with the node.
                }
            }
        }
    }
}
