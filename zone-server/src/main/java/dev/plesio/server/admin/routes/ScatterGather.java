package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.cluster.Workers;
import dev.plesio.server.cluster.transport.AdminRpc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a {@link NodeQuery} to every node, including this one, and collects the answers. It also answers the queries
 * that reach this node.
 */
public final class ScatterGather implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScatterGather.class);

    /** The answers, by node address, and the addresses of the nodes that gave none. */
    record Answers<A>(Map<String, A> byNode, List<String> silent) {
        Stream<A> answers() {
            return byNode.values().stream();
        }
    }

    private record Envelope(String type, JsonNode query) {}

    private final AdminContext node;
    private final AdminRpc adminRpc;

    /** A separate pool, because the routes' threads may all be waiting for these answers. */
    private final Workers workers = new Workers("plesio-admin-answer");

    public ScatterGather(AdminContext node) {
        this.node = node;
        this.adminRpc = node.cluster().adminRpc();
        adminRpc.setHandler((question, reply) -> workers.start(() -> answer(question, reply)));
    }

    <A> Answers<A> ask(NodeQuery<A> query) {
        return ask(query, address -> true);
    }

    <A> Answers<A> ask(NodeQuery<A> query, Predicate<String> addresses) {
        List<AdminRpc.Peer> peers = adminRpc.peers();
        if (peers.isEmpty()) {
            throw ApiException.unavailable("this node is not in a cluster");
        }
        try {
            byte[] question = Json.MAPPER.writeValueAsBytes(
                    new Envelope(query.getClass().getSimpleName(), Json.MAPPER.valueToTree(query)));
            Map<String, CompletableFuture<Optional<byte[]>>> asked = new TreeMap<>();
            peers.stream()
                    .filter(peer -> addresses.test(peer.address()))
                    .forEach(peer -> asked.put(peer.address(), adminRpc.ask(peer, question)));
            JavaType answerType = Json.MAPPER.getTypeFactory()
                    .findTypeParameters(Json.MAPPER.constructType(query.getClass()), NodeQuery.class)[0];
            Answers<A> gathered = new Answers<>(new TreeMap<>(), new ArrayList<>());
            for (Map.Entry<String, CompletableFuture<Optional<byte[]>>> call : asked.entrySet()) {
                Optional<byte[]> answer = call.getValue().join();
                if (answer.isPresent()) {
                    gathered.byNode.put(call.getKey(), Json.MAPPER.readValue(answer.get(), answerType));
                } else {
                    gathered.silent.add(call.getKey());
                }
            }
            return gathered;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        workers.stop();
    }

    private void answer(byte[] question, Consumer<byte[]> reply) {
        try {
            Envelope envelope = Json.MAPPER.readValue(question, Envelope.class);
            Class<?> type = Stream.of(NodeQuery.class.getPermittedSubclasses())
                    .filter(known -> known.getSimpleName().equals(envelope.type))
                    .findFirst()
                    .orElseThrow(() -> new IOException("this version knows no " + envelope.type));
            reply.accept(Json.MAPPER.writeValueAsBytes(
                    ((NodeQuery<?>) Json.MAPPER.treeToValue(envelope.query, type)).answer(node)));
        } catch (IOException | RuntimeException e) {
            LOG.warn("An admin port got no answer from this node", e);
        }
    }
}
