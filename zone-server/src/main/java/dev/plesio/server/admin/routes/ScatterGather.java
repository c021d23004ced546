package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.Json;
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
public final class ScatterGather {
    private static final Logger LOG = LoggerFactory.getLogger(ScatterGather.class);
    private static final ObjectMapper MAPPER = Json.MAPPER.copy();

    static {
        MAPPER.registerSubtypes(NodeQuery.class.getPermittedSubclasses());
    }

    /** The rows of all answers, in the order of the nodes' addresses, and the addresses of the nodes that gave none. */
    record Answers<A>(List<A> rows, List<String> silent) {
        Stream<A> stream() {
            return rows.stream();
        }
    }

    private ScatterGather() {}

    static <A> Answers<A> ask(AdminContext node, NodeQuery<A> query) {
        return ask(node, query, address -> true);
    }

    static <A> Answers<A> ask(AdminContext node, NodeQuery<A> query, Predicate<String> addresses) {
        List<AdminRpc.Peer> peers = node.rpc().peers();
        if (peers.isEmpty()) {
            throw ApiException.unavailable("this node is not in a cluster");
        }
        ObjectReader rows = MAPPER.readerForListOf(MAPPER.constructType(query.getClass())
                .findTypeParameters(NodeQuery.class)[0]
                .getRawClass());
        try {
            byte[] question = MAPPER.writeValueAsBytes(query);
            Map<String, CompletableFuture<Optional<byte[]>>> calls = new TreeMap<>();
            peers.stream()
                    .filter(peer -> addresses.test(peer.address()))
                    .forEach(peer -> calls.put(peer.address(), node.rpc().ask(peer, question)));

            Answers<A> answers = new Answers<>(new ArrayList<>(), new ArrayList<>());
            for (Map.Entry<String, CompletableFuture<Optional<byte[]>>> call : calls.entrySet()) {
                Optional<byte[]> answer = call.getValue().join();
                if (answer.isPresent()) {
                    answers.rows.addAll(rows.readValue(answer.get()));
                } else {
                    answers.silent.add(call.getKey());
                }
            }
            return answers;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Answers a query that has reached this node. It may block. */
    public static void answer(AdminContext node, byte[] question, Consumer<byte[]> reply) {
        try {
            NodeQuery<?> query = MAPPER.readValue(question, NodeQuery.class);
            reply.accept(MAPPER.writeValueAsBytes(query.answer(node)));
        } catch (IOException | RuntimeException e) {
            LOG.warn("An admin port got no answer from this node", e);
        }
    }
}
