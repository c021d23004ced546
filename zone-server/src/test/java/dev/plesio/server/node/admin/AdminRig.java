package dev.plesio.server.node.admin;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.client.Client;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.slf4j.LoggerFactory;

/**
 * Two nodes for each class of tests: one whose admin port has a token, and one whose has none. Each test has characters
 * of its own.
 */
abstract class AdminRig {
    static final Vec3 WEST = Vec3.of(60, 60);
    private static final Logger LOG = (Logger) LoggerFactory.getLogger("dev.plesio.server");
    static final List<String> LOGGED = new CopyOnWriteArrayList<>();

    static AdminClient guarded;
    static AdminClient open;

    final TestClients testClients = new TestClients();

    @BeforeAll
    static void start() throws Exception {
        AppenderBase<ILoggingEvent> notes = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                Map<String, String> context = event.getMDCPropertyMap();
                LOGGED.add(context.get("character_name") + "#" + context.get("character") + " "
                        + event.getFormattedMessage());
            }
        };
        notes.start();
        LOGGED.clear();
        LOG.addAppender(notes);
        LOG.setAdditive(false);
        LOG.setLevel(Level.INFO);
        guarded = new AdminClient(Nodes.bind(new AdminGame(), "admin.token=secret"), "secret");
        guarded.node().join();
        open = new AdminClient(
                Nodes.bind(new AdminGame(), "cluster.join=" + guarded.node().clusterAddress()), "");
        open.node().join();
    }

    @AfterAll
    static void stop() {
        Stream.of(guarded, open)
                .parallel()
                .forEach(adminClient -> adminClient.node().close());
        LOG.detachAndStopAllAppenders();
        LOG.setAdditive(true);
        LOG.setLevel(null);
    }

    @AfterEach
    void leave() {
        testClients.close();
    }

    static Stream<JsonNode> all(JsonNode array) {
        return array.valueStream();
    }

    static String idOf(Client client) {
        return Long.toString(client.avatar().orElseThrow().id());
    }

    static String addressOf(AdminClient adminClient) {
        return adminClient.node().clusterAddress().toString();
    }
}
