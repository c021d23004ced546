package dev.plesio.server.admin;

import dev.plesio.server.admin.metrics.MetricsEndpoint;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.admin.routes.CommandRoutes;
import dev.plesio.server.admin.routes.DeletionRoutes;
import dev.plesio.server.admin.routes.EntityRoutes;
import dev.plesio.server.admin.routes.GameDataRoutes;
import dev.plesio.server.admin.routes.ModerationRoutes;
import dev.plesio.server.admin.routes.NodeRoutes;
import dev.plesio.server.admin.routes.PlayerRoutes;
import dev.plesio.server.admin.routes.WorldRoutes;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Maps each route that needs the admin token to its handler. The table in docs/reference/routes.md is generated from
 * the comment above each route.
 */
final class RouteTable implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RouteTable.class);

    private interface Handler {
        Reply answer(ApiRequest request) throws StoreException;
    }

    /** A star in the path matches one segment. */
    private record Route(HttpMethod method, String path, Handler handler) {}

    private final AdminContext node;

    private final List<Route> routes;

    /** Created at the first scrape, so that an unmonitored node neither loads Micrometer nor listens to the GC. */
    private @Nullable MetricsEndpoint metrics;

    RouteTable(AdminContext node) {
        this.node = node;
        NodeRoutes nodes = new NodeRoutes(node);
        WorldRoutes worlds = new WorldRoutes(node);
        EntityRoutes entities = new EntityRoutes(node);
        PlayerRoutes players = new PlayerRoutes(node);
        ModerationRoutes moderation = new ModerationRoutes(node);
        DeletionRoutes deletions = new DeletionRoutes(node, moderation);
        GameDataRoutes data = new GameDataRoutes(node);
        CommandRoutes commands = new CommandRoutes(node);
        this.routes = List.of(
                // This node's metrics, for Prometheus
                get("/metrics", request -> metrics().scrape()),
                // This node's status and counters
                get("/api/node", request -> Json.ok(node.status().get())),
                // The zones and players that run on this node
                get("/api/node/placement", request -> nodes.placement()),
                // Every node's status, counters and timings
                get("/api/nodes", request -> nodes.list()),
                // The worlds and instances, with their populations
                get("/api/worlds", request -> worlds.list()),
                // A map's collision grid and places
                get("/api/maps/*", worlds::map),
                // The awake zones of one world
                get("/api/zones", worlds::zones),
                // The entities in an area
                get("/api/entities", entities::inArea),
                // One entity, with its state
                get("/api/entities/*", entities::one),
                // A search for characters, online or not
                get("/api/players", players::search),
                // One character, with its entity and its connection
                get("/api/players/*", players::one),
                // A character's inventory and latest transactions
                get("/api/players/*/ledger", players::ledger),
                // The game's world-wide states, and its types of record
                get("/api/data", request -> data.overview()),
                // A page of one table of records
                get("/api/records/*", data::records),
                // The banned accounts
                get("/api/bans", moderation::list),
                // The audit trail of deleted accounts
                get("/api/deletions", deletions::list),
                // The game's operator commands, and their latest outcomes
                get("/api/commands", request -> commands.list()),
                // Runs one of the game's operator commands
                post("/api/commands/*", commands::run),
                // Ends a player's session
                post("/api/kick", moderation::kick),
                // Bans an account
                post("/api/ban", moderation::ban),
                // Lifts a ban
                post("/api/unban", moderation::unban),
                // Deletes an account and its characters
                post("/api/delete-account", deletions::delete),
                // Sends a text to every connected client
                post("/api/announce", nodes::announce),
                // Moves everything off a node, and stops it
                post("/api/drain", nodes::drain));
    }

    /** Blocks while the handler queries other nodes or the store. */
    Reply answer(ApiRequest request) {
        for (Route route : routes) {
            if (request.path().matches(route.path.replace("*", "[^/]+"))) {
                return answer(route, request);
            }
        }
        return ApiException.unknown("route " + request.path()).reply();
    }

    private static Reply answer(Route route, ApiRequest request) {
        if (!route.method.equals(request.method())) {
            return new ApiException(HttpResponseStatus.METHOD_NOT_ALLOWED, "this route takes " + route.method)
                    .reply()
                    .with(HttpHeaderNames.ALLOW, route.method.name());
        }
        try {
            return route.handler.answer(request);
        } catch (ApiException error) {
            return error.reply();
        } catch (StoreException e) {
            return ApiException.unavailable(String.valueOf(e.getMessage())).reply();
        } catch (RuntimeException e) {
            LOG.error("The route {} failed", route.path, e);
            return ApiException.failed("the route").reply();
        }
    }

    @Override
    public synchronized void close() {

        if (metrics != null) {
            metrics.close();
        }
    }

    private synchronized MetricsEndpoint metrics() {
        if (metrics == null) {
            metrics = new MetricsEndpoint(node);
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
