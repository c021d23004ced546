package dev.plesio.server.admin;

import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The table of the routes that need the token. */
final class Api implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Api.class);

    private interface Handler {
        Reply answer(Call call) throws Problem, StoreException;
    }

    /** A star in the path stands for one part. */
    private record Route(HttpMethod method, String path, Handler handler) {
        boolean covers(String asked) {
            return asked.matches(path.replace("*", "[^/]+"));
        }
    }

    private final Premises node;
    private final Canvass canvass;
    private final List<Route> routes;

    /** Made at the first scrape: a node that nobody watches loads none of it, and listens to no collector. */
    private @Nullable Exposition metrics;

    Api(Premises node) {
        this.node = node;
        this.canvass = new Canvass(node);
        NodeRoutes nodes = new NodeRoutes(node, canvass);
        WorldRoutes worlds = new WorldRoutes(node.rules(), canvass);
        EntityRoutes entities = new EntityRoutes(node, canvass);
        PlayerRoutes players = new PlayerRoutes(node, canvass);
        Sanctions sanctions = new Sanctions(node, canvass);
        DeletionRoutes deletions = new DeletionRoutes(node, sanctions);
        CommandRoutes commands = new CommandRoutes(node);
        this.routes = List.of(
                get("/metrics", call -> metrics().scrape()),
                get("/api/node", call -> Json.ok(node.status().get())),
                get("/api/node/placement", call -> new PlacementRoute(node).list()),
                get("/api/nodes", call -> nodes.list()),
                get("/api/worlds", call -> worlds.list()),
                get("/api/maps/*", worlds::map),
                get("/api/zones", worlds::zones),
                get("/api/entities", entities::inArea),
                get("/api/entities/*", entities::one),
                get("/api/players", players::search),
                get("/api/players/*", players::one),
                get("/api/players/*/ledger", players::ledger),
                get("/api/bans", sanctions::list),
                get("/api/deletions", deletions::list),
                get("/api/commands", call -> commands.list()),
                post("/api/commands/*", commands::give),
                post("/api/kick", sanctions::kick),
                post("/api/ban", sanctions::ban),
                post("/api/unban", sanctions::unban),
                post("/api/delete-account", deletions::delete),
                post("/api/announce", nodes::announce),
                post("/api/drain", nodes::drain));
    }

    boolean isReady() {
        return node.status().get().ready();
    }

    /** Blocks. */
    Reply answer(Call call) {
        Route route = routes.stream()
                .filter(known -> known.covers(call.path()))
                .findFirst()
                .orElse(null);
        if (route == null) {
            return Problem.unknown("route " + call.path()).reply();
        }
        if (!route.method.equals(call.method())) {
            return new Problem(HttpResponseStatus.METHOD_NOT_ALLOWED, "this route takes " + route.method)
                    .reply()
                    .with(HttpHeaderNames.ALLOW, route.method.name());
        }
        try {
            return route.handler.answer(call);
        } catch (Problem problem) {
            return problem.reply();
        } catch (StoreException e) {
            return Problem.unavailable(String.valueOf(e.getMessage())).reply();
        } catch (RuntimeException e) {
            LOG.error("The route {} failed", route.path, e);
            return new Problem(
                            HttpResponseStatus.INTERNAL_SERVER_ERROR,
                            "the route has failed, and the node's log says why")
                    .reply();
        }
    }

    @Override
    public synchronized void close() {
        canvass.close();
        if (metrics != null) {
            metrics.close();
        }
    }

    private synchronized Exposition metrics() {
        if (metrics == null) {
            metrics = new Exposition(node);
        }
        return metrics;
    }

    private static Route get(String path, Handler handler) {
        return new Route(HttpMethod.GET, path, handler);
    }

    private static Route post(String path, Handler handler) {
        return new Route(HttpMethod.POST, path, handler);
    }
}
