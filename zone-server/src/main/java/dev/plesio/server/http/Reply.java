package dev.plesio.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;

/** The answer to an HTTP request, after which the socket is closed. */
public final class Reply {
    /** The body is written as the client takes it, so that sockets which do not read hold little memory. */
    private static final int CHUNK_BYTES = 16 << 10;

    private final HttpResponseStatus status;
    private final HttpHeaders headers = new DefaultHttpHeaders();
    private final byte[] body;

    public Reply(HttpResponseStatus status, String type, byte[] body) {
        this.status = status;
        this.body = body;
        headers.set(HttpHeaderNames.CONTENT_TYPE, type)
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set("x-content-type-options", "nosniff")
                .set("cross-origin-resource-policy", "same-origin")
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
    }

    public static Reply line(HttpResponseStatus status, String line) {
        return new Reply(status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    public static Reply json(HttpResponseStatus status, JsonNode value) {
        return new Reply(status, "application/json", (value + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Sets a header. */
    public Reply with(CharSequence name, CharSequence value) {
        headers.set(name, value);
        return this;
    }

    /** Call it on the socket's thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // Whether or not it is written, the socket closes.
    public void send(ChannelHandlerContext context) {
        if (context.channel().isActive()) {
            context.pipeline().addBefore(context.name(), "chunks", new ChunkedWriteHandler());
            context.write(new DefaultHttpResponse(HttpVersion.HTTP_1_1, status, headers));
            context.writeAndFlush(new HttpChunkedInput(new ChunkedStream(new ByteArrayInputStream(body), CHUNK_BYTES)))
                    .addListener(ChannelFutureListener.CLOSE);
        }
    }
}
