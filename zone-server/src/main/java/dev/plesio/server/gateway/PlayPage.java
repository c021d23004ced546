package dev.plesio.server.gateway;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.http.Pages;
import dev.plesio.server.http.Reply;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Serves the playable page, and the list of nodes through which it can resume. Thread-safe.
 *
 * @param isLocal whether all nodes and clients are on this host
 */
record PlayPage(Supplier<List<URI>> playUrls, boolean isLocal) {
    private static final String NODES = "/nodes";

    Optional<Reply> answer(String path, HttpHeaders request) {
        if (!path.equals(NODES)) {
            return Pages.PLAY.answer(path, request, connectSources());
        }
        ObjectNode json = JsonNodeFactory.instance.objectNode().putPOJO("play_urls", playUrls.get());
        return Optional.of(Reply.json(HttpResponseStatus.OK, json));
    }

    /** What the content security policy lets the page connect to, besides its own address. */
    List<String> connectSources() {
        return playUrls.get().stream().map(this::sourceOf).distinct().toList();
    }

    /**
     * A page keeps the policy that it was loaded with, but must reach nodes that join later. So a local page may
     * connect to any port, and any other page to any host.
     */
    private String sourceOf(URI url) {
        return url.getScheme() + (isLocal ? "://" + url.getHost() + ":*" : ":");
    }
}
