package dev.plesio.server.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Handles a socket's first and only HTTP request. A socket that is slow to send it, or to read the reply, is closed.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
public abstract class OneRequest extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final int MAX_BODY_BYTES = 8 << 10;
    private static final int REQUEST_S = 10;
    private static final int ANSWER_S = 60;

    private @Nullable ScheduledFuture<?> deadline;
    private boolean hasRequest;

    /** Answers a request that is well formed. */
    protected abstract void handle(ChannelHandlerContext context, FullHttpRequest request, String path);

    public final void serve(Channel channel) {
        channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(MAX_BODY_BYTES), this);
        closeAfter(channel, REQUEST_S);
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext context) {
        cancelDeadline();
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        context.close();
    }

    @Override
    protected final void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (hasRequest) {
            return;
        }
        hasRequest = true;
        closeAfter(context.channel(), ANSWER_S);
        if (request.decoderResult().isSuccess()) {
            handle(context, request, new QueryStringDecoder(request.uri()).rawPath());
        } else {
            Reply.line(HttpResponseStatus.BAD_REQUEST, "This is not an HTTP request.")
                    .send(context);
        }
    }

    /** Refuses a request that is not a GET or a HEAD, and returns whether it has. */
    protected static boolean refusesWrite(ChannelHandlerContext context, FullHttpRequest request) {
        boolean writes =
                !request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD);
        if (writes) {
            Reply.line(HttpResponseStatus.METHOD_NOT_ALLOWED, "Only GET is served here.")
                    .with(HttpHeaderNames.ALLOW, "GET, HEAD")
                    .send(context);
        }
        return writes;
    }

    private void closeAfter(Channel channel, int seconds) {
        cancelDeadline();
        deadline = channel.eventLoop().schedule(() -> channel.close(), seconds, TimeUnit.SECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
