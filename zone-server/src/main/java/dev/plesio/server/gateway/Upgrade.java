package dev.plesio.server.gateway;

import dev.plesio.server.core.session.Limits;
import dev.plesio.server.http.OneRequest;
import dev.plesio.server.http.Reply;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.util.Optional;

/** Turns a request for {@code /play} into a WebSocket, and leaves any other to the playable page. */
final class Upgrade extends OneRequest {
    static final String PATH = "/play";

    private static final String VERSION = "13";

    /** Netty must not close on a bad frame by itself: the client is first told why. */
    private static final WebSocketDecoderConfig DECODING = WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(Limits.FRAME_BYTES)
            .closeOnProtocolViolation(false)
            .build();

    private final LoopThread loopThread;
    private final SocketAcceptor.PendingSocket pending;
    private final PlayPage page;

    Upgrade(LoopThread loopThread, SocketAcceptor.PendingSocket pending, PlayPage page) {
        this.page = page;
        this.loopThread = loopThread;
        this.pending = pending;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // If the answer cannot be written, the socket closes.
    protected void handle(ChannelHandlerContext context, FullHttpRequest request, String path) {
        if (refusesWrite(context, request)) {
            return;
        }
        Optional<Reply> refusal = pending.checkRequest(request.headers());
        if (refusal.isPresent()) {
            refusal.get().send(context);
        } else if (!path.equals(PATH)) {
            // A client that has left out the path must not be sent the page.
            Optional<Reply> file = request.headers().contains(HttpHeaderNames.SEC_WEBSOCKET_VERSION)
                    ? Optional.empty()
                    : page.answer(path, request.headers());
            file.orElseGet(() -> Reply.line(
                            HttpResponseStatus.NOT_FOUND, "This is a Plesio node. Clients open a WebSocket to " + PATH))
                    .send(context);
        } else if (!VERSION.equals(request.headers().get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
            Reply.line(HttpResponseStatus.UPGRADE_REQUIRED, PATH + " takes a WebSocket, version " + VERSION + ".")
                    .with(HttpHeaderNames.SEC_WEBSOCKET_VERSION, VERSION)
                    .with(HttpHeaderNames.UPGRADE, "websocket")
                    .with(HttpHeaderNames.CONNECTION, "upgrade, close")
                    .send(context);
        } else {
            try {
                new WebSocketServerHandshaker13(PATH, null, DECODING).handshake(context.channel(), request);
            } catch (WebSocketHandshakeException e) {
                Reply.line(HttpResponseStatus.BAD_REQUEST, String.valueOf(e.getMessage()))
                        .send(context);
                return;
            }
            if (context.channel().isOpen()) {
                // SocketWriter makes the frames.
                context.pipeline().remove(WebSocketFrameEncoder.class);
                context.pipeline()
                        .addLast(new ClientSocket(context.channel(), loopThread, pending.source(), pending::loggedIn))
                        .remove(this);
            }
        }
    }
}
