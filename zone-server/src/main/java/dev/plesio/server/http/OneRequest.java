package dev.plesio.server.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Handles the one HTTP request that a socket opens with. A socket that is slow to make it is closed. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
public abstract class OneRequest extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final int MAX_BODY_BYTES = 8 << 10;
    private static final int DEADLINE_S = 10;

    private @Nullable ScheduledFuture<?> deadline;

    /** Answers a request that is well formed. */
    protected abstract void handle(ChannelHandlerContext context, FullHttpRequest request, String path);

    public final void serve(Channel channel) {
        channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(MAX_BODY_BYTES), this);
        deadline = channel.eventLoop().schedule(() -> channel.close(), DEADLINE_S, TimeUnit.SECONDS);
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext context) {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        context.close();
    }

    @Override
    protected final void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (!request.decoderResult().isSuccess()) {
            answer(context, HttpResponseStatus.BAD_REQUEST, "This is not an HTTP request.");
        } else if (!request.method().equals(HttpMethod.GET)) {
            answer(context, HttpResponseStatus.METHOD_NOT_ALLOWED, "Only GET is served here.");
        } else {
            handle(context, request, new QueryStringDecoder(request.uri()).rawPath());
        }
    }

    /** Sends one line of text, and closes. */
    protected static void answer(ChannelHandlerContext context, HttpResponseStatus status, String line) {
        answer(context, status, "text/plain; charset=utf-8", line);
    }

    protected static void answer(ChannelHandlerContext context, HttpResponseStatus status, String type, String body) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(body + "\n", StandardCharsets.UTF_8));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, type)
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
}
