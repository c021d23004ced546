package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.StringValue;
import com.google.protobuf.UInt32Value;
import dev.plesio.client.Client;
import dev.plesio.game.Game;
import dev.plesio.game.Schedule;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** World-wide state and records on real nodes, and their routes. */
class GameDataTest {
    private static final String RECORDS = "/api/records/google.protobuf.StringValue";

    private final AtomicInteger runs = new AtomicInteger();

    private final Game game = rules -> {
        rules.records(StringValue.class);
        rules.worldState(UInt32Value.class).schedule("count", Schedule.every(Duration.ofSeconds(1)), world -> {
            runs.incrementAndGet();
            world.setState(UInt32Value.of(world.state(UInt32Value.class).getValue() + 1));
        });
        rules.onJoin((zone, player) -> zone.transact(Transaction.because("arrival")
                .put(Table.named(StringValue.class, "a b").rowOf(player.id()), StringValue.of("<b>"), Long.MAX_VALUE)));
    };

    @Test
    void scheduleGoesOnWhenItsNodeLeavesAndOperatorsSeeStateAndRecords() throws Exception {
        Node first = Nodes.bind(game);
        try (first;
                Node second = Nodes.bind(game, "cluster.join=" + first.clusterAddress());
                TestClients clients = new TestClients()) {
            first.join();
            clients.playUntil("the world has started without players", () -> runs.get() > 0);
            second.join();
            Client ann = clients.enter(second, "ann", Vec3.of(60, 60));
            AdminClient admin = new AdminClient(second, "");

            first.close();
            int before = runs.get();
            clients.playUntil(
                    "the other node has the next runs",
                    () -> admin.get("/api/data").at("/world_states/0/state").asInt() >= before + 2);

            JsonNode page = admin.get(RECORDS + "?name=a+b&around=" + AdminRig.idOf(ann));
            assertThat(page.at("/rows/0/data").asText()).isEqualTo("<b>");
            assertThat(page.at("/rows/0/score").asText()).isEqualTo(Long.toString(Long.MAX_VALUE));
            assertThat(page.at("/characters/0/name").asText()).isEqualTo("ann");
            assertThat(admin.get(RECORDS).path("total").asInt()).isZero();
            assertThat(List.of("?order=up", "?from=x", "?player=0", "?name=a&player=1", "?from=1:a&around=a"))
                    .allSatisfy(query ->
                            assertThat(admin.ask(RECORDS + query).status()).isEqualTo(400));
            assertThat(admin.ask("/api/records/game.None").status()).isEqualTo(404);
        }
    }
}
