package dev.plesio.server.admin.routes;

import static dev.plesio.server.admin.request.Json.MAPPER;

import com.fasterxml.jackson.databind.JavaType;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a {@link NodeQuery} to every node, including this one, and collects the answers. It also answers the queries
 * that reach this node.
 */
public final class ScatterGather {
    private static final Logger LOG = LoggerFactory.getLogger(ScatterGather.class);
    /** The rows of all answers, in the order of the nodes' addresses, and the addresses of the nodes that gave none. */
    record Answers<A>(List<A> rows, List<String> silent) {}

    private ScatterGather() {}

    static <A> Answers<A> ask(AdminContext node, NodeQuery<A> query) {
        return ask(node, query, address -> true);
    }

    static <A> Answers<A> ask(AdminContext node, NodeQuery<A> query, Predicate<String> addresses) {
        if (node.members().present().isEmpty()) {
            throw ApiException.unavailable("this node is not in a cluster");
        }
        JavaType row = MAPPER.constructType(query.getClass()).findTypeParameters(NodeQuery.class)[0];
        Answers<A> answers = new Answers<>(new ArrayList<>(), new ArrayList<>());
        try {
            for (byte[] answer : node.rpc().ask(addresses, MAPPER.writeValueAsBytes(query), answers.silent::add)) {
                answers.rows.addAll(MAPPER.readerForListOf(row.getRawClass()).readValue(answer));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return answers;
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
