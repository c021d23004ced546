package dev.plesio.server.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a web page from the class path, as Vite builds it: {@code index.html}, and files with hashes in their names.
 * Thread-safe.
 */
public final class Pages {
    public static final Pages PLAY = new Pages("play");
    public static final Pages CONSOLE = new Pages("console");

    public static final String LEFT_OUT = "The pages were left out, because Node.js was missing when Plesio was built.";

    private static final String INDEX = "/index.html";
    private static final String HASHED = "/assets/";

    /** Matched before any decoding. No name starts with a dot or holds an escape, so none leads out of the folder. */
    private static final Pattern PATH = Pattern.compile("(?:/[\\w-][\\w.-]*){1,8}");

    private static final String POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
            + " form-action 'none'; frame-ancestors 'none'; connect-src 'self'";

    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("html", "text/html; charset=utf-8"),
            Map.entry("js", "text/javascript; charset=utf-8"),
            Map.entry("css", "text/css; charset=utf-8"),
            Map.entry("txt", "text/plain; charset=utf-8"),
            Map.entry("json", "application/json"),
            Map.entry("map", "application/json"),
            Map.entry("webmanifest", "application/manifest+json"),
            Map.entry("svg", "image/svg+xml"),
            Map.entry("png", "image/png"),
            Map.entry("jpg", "image/jpeg"),
            Map.entry("webp", "image/webp"),
            Map.entry("ico", "image/x-icon"),
            Map.entry("woff2", "font/woff2"));

    private static final Pattern TAKES_GZIP = Pattern.compile("(?i)\\bgzip\\b(?!\\s*;\\s*q=0(?:\\.0*)?\\s*(?:,|$))");

    @SuppressWarnings("ArrayRecordComponent") // Never written to, and never compared.
    private record File(byte[] plain, byte[] zipped, String tag) {}

    private final String folder;

    /** Caches only files that exist, so no client can make it grow. */
    private final Map<String, File> files = new ConcurrentHashMap<>();

    Pages(String name) {
        this.folder = "/dev/plesio/pages/" + name;
    }

    public boolean areBuilt() {
        return Pages.class.getResource(folder + INDEX) != null;
    }

    /**
     * The reply for a path. Empty if there is no such file.
     *
     * @param reachable what else the page may connect to, as sources of a content security policy
     */
    public Optional<Reply> answer(String path, HttpHeaders request, Collection<String> reachable) {
        return find(path.equals("/") ? INDEX : path, request)
                .or(() -> path.equals("/")
                        ? Optional.of(Reply.line(HttpResponseStatus.NOT_FOUND, LEFT_OUT))
                        : Optional.empty())
                .map(reply -> reply.with(
                                HttpHeaderNames.CONTENT_SECURITY_POLICY,
                                (POLICY + " " + String.join(" ", reachable)).strip())
                        .with("referrer-policy", "no-referrer"));
    }

    private Optional<Reply> find(String path, HttpHeaders request) {
        String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
        File file = type != null && PATH.matcher(path).matches() ? files.computeIfAbsent(path, this::read) : null;
        if (type == null || file == null) {
            return Optional.empty();
        }
        Reply reply;
        if (request.get(HttpHeaderNames.IF_NONE_MATCH, "").contains(file.tag)) {
            reply = new Reply(HttpResponseStatus.NOT_MODIFIED, type, new byte[0]);
        } else if (file.zipped.length < file.plain.length
                && TAKES_GZIP
                        .matcher(request.get(HttpHeaderNames.ACCEPT_ENCODING, ""))
                        .find()) {
            reply = new Reply(HttpResponseStatus.OK, type, file.zipped).with(HttpHeaderNames.CONTENT_ENCODING, "gzip");
        } else {
            reply = new Reply(HttpResponseStatus.OK, type, file.plain);
        }
        return Optional.of(reply.with(HttpHeaderNames.ETAG, "W/" + file.tag)
                .with(HttpHeaderNames.VARY, HttpHeaderNames.ACCEPT_ENCODING)
                .with(
                        HttpHeaderNames.CACHE_CONTROL,
                        path.startsWith(HASHED) ? "public, max-age=31536000, immutable" : "no-cache"));
    }

    private @Nullable File read(String path) {
        try (InputStream in = Pages.class.getResourceAsStream(folder + path)) {
            if (in == null) {
                return null;
            }
            byte[] plain = in.readAllBytes();
            ByteArrayOutputStream zipped = new ByteArrayOutputStream();
            try (GZIPOutputStream zip = new GZIPOutputStream(zipped)) {
                zip.write(plain);
            }
            CRC32 sum = new CRC32();
            sum.update(plain);
            return new File(plain, zipped.toByteArray(), "\"" + plain.length + "-" + sum.getValue() + "\"");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
