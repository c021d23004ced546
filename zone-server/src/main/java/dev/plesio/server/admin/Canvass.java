package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.server.cluster.Hotline;
import dev.plesio.server.cluster.Workers;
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

/** Puts a {@link Query} to the nodes, this one included, and answers those that are put to this one. */
final class Canvass implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Canvass.class);

    /** The answers by the addresses of their nodes, and the nodes that gave none. */
    record Returns<A>(Map<String, A> byNode, List<String> silent) {
        Stream<A> answers() {
            return byNode.values().stream();
        }
    }

    private record Envelope(String type, JsonNode query) {}

    private final Premises node;
    private final Hotline hotline;

    /** Apart from the routes' threads, which may all be waiting for these. */
    private final Workers workers = new Workers("plesio-admin-answer");

    Canvass(Premises node) {
        this.node = node;
        this.hotline = node.membership().hotline();
        hotline.answerWith((question, reply) -> workers.start(() -> answer(question, reply)));
    }

    <A> Returns<A> ask(Query<A> query) throws Problem {
        return ask(query, address -> true);
    }

    <A> Returns<A> ask(Query<A> query, Predicate<String> addresses) throws Problem {
        List<Hotline.Party> parties = hotline.parties();
        if (parties.isEmpty()) {
            throw Problem.unavailable("this node is not in a cluster");
        }
        try {
            byte[] question = Json.MAPPER.writeValueAsBytes(
                    new Envelope(query.getClass().getSimpleName(), Json.MAPPER.valueToTree(query)));
            Map<String, CompletableFuture<Optional<byte[]>>> asked = new TreeMap<>();
            parties.stream()
                    .filter(party -> addresses.test(party.address()))
                    .forEach(party -> asked.put(party.address(), hotline.ask(party, question)));
            Returns<A> returns = new Returns<>(new TreeMap<>(), new ArrayList<>());
            for (Map.Entry<String, CompletableFuture<Optional<byte[]>>> call : asked.entrySet()) {
                Optional<byte[]> answer = call.getValue().join();
                if (answer.isPresent()) {
                    returns.byNode.put(call.getKey(), Json.MAPPER.readValue(answer.get(), query.answerType()));
                } else {
                    returns.silent.add(call.getKey());
                }
            }
            return returns;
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
            Class<?> type = Stream.of(Query.class.getPermittedSubclasses())
                    .filter(known -> known.getSimpleName().equals(envelope.type))
                    .findFirst()
                    .orElseThrow(() -> new IOException("this version knows no " + envelope.type));
            reply.accept(Json.MAPPER.writeValueAsBytes(
                    ((Query<?>) Json.MAPPER.treeToValue(envelope.query, type)).answer(node)));
        } catch (IOException | RuntimeException e) {
            LOG.warn("An admin port got no answer from this node", e);
        }
    }
}
