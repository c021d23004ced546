package dev.plesio.server.gateway;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.session.Connection;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.Socket;
import dev.plesio.server.logs.LogContext;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's WebSocket. It passes each packet to the {@link Connection} with its arrival time, and sends the
 * connection's packets.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that is handled.
final class ClientSocket extends SimpleChannelInboundHandler<WebSocketFrame> implements Socket {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSocket.class);

    /**
     * How long the socket stays open after a {@code Goodbye}. Closing it while the client still sends would reset the
     * connection, and the client could miss the reason.
     */
    private static final int LINGER_MS = 2_000;

    private final Channel channel;
    private final SocketWriter writer;
    private final LoopThread loopThread;
    private final Connection connection;
    private final InetAddress client;
    private final Runnable onLogin;
    private boolean loggedIn;
    private boolean closing;

    ClientSocket(Channel channel, LoopThread loopThread, InetAddress client, Runnable onLogin) {
        this.client = client;
        this.onLogin = onLogin;
        this.channel = channel;
        this.writer = new SocketWriter(channel, loopThread.frameBuffer);
        this.loopThread = loopThread;
        this.connection = loopThread.open(this);
    }

    /** Counts fragments against the rate limit. It precedes the aggregator, which would accept endless empty ones. */
    ChannelHandler fragmentCounter() {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                if (message instanceof WebSocketFrame frame && !frame.isFinalFragment()) {
                    connection.admits(1, 0, loopThread.nowMs());
                }
                context.fireChannelRead(message);
            }
        };
    }

    @Override
    public void send(byte[] bytes, int offset, int length) {
        loopThread.countSent(length);
        writer.send(bytes, offset, length);
    }

    @Override
    public boolean isWritable() {
        return writer.isWritable();
    }

    @Override
    public byte[] remoteAddress() {
        return client.getAddress();
    }

    @Override
    public void close(Farewell reason) {
        WebSocketCloseStatus status = switch (reason) {
            case FAREWELL_MALFORMED -> WebSocketCloseStatus.PROTOCOL_ERROR;
            case FAREWELL_TOO_LARGE -> WebSocketCloseStatus.MESSAGE_TOO_BIG;
            case FAREWELL_SHUTTING_DOWN -> WebSocketCloseStatus.ENDPOINT_UNAVAILABLE;
            case FAREWELL_UNAVAILABLE, FAREWELL_FULL -> WebSocketCloseStatus.TRY_AGAIN_LATER;
            default -> WebSocketCloseStatus.POLICY_VIOLATION;
        };
        closing = true;
        channel.pipeline().addFirst(new LingeringClose());
        log(() -> LOG.info("Disconnected {}: {}", client.getHostAddress(), reason));
        writer.write(new CloseWebSocketFrame(status, reason.name()));
        channel.eventLoop().schedule(() -> channel.close(), LINGER_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        long nowMs = loopThread.nowMs();
        loopThread.countReceived(frame.content().readableBytes());
        if (frame instanceof BinaryWebSocketFrame) {
            connection.received(frame.content().nioBuffer(), nowMs);
            if (!loggedIn && connection.isLoggedIn()) {
                loggedIn = true;
                onLogin.run();
                log(() -> LOG.info("Logged in from {}", client.getHostAddress()));
            }
        } else if (frame instanceof CloseWebSocketFrame) {
            connection.closed(nowMs);
            if (!closing) {
                writer.write(frame.retain());
            }
            channel.close();
        } else if (frame instanceof TextWebSocketFrame) {
            connection.refuse(Farewell.FAREWELL_MALFORMED, "frames are binary, not text", nowMs);
        } else if (connection.admits(1, frame.content().readableBytes(), nowMs)
                && frame instanceof PingWebSocketFrame
                && channel.isWritable()) {
            writer.write(new PongWebSocketFrame(frame.content().retain()));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (loggedIn && !closing) {
            log(() -> LOG.info("Lost the connection to {}", client.getHostAddress()));
        }
        connection.closed(loopThread.nowMs());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        if (problem instanceof TooLongFrameException
                || (problem instanceof CorruptedWebSocketFrameException corrupt
                        && corrupt.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG))) {
            connection.refuse(
                    Farewell.FAREWELL_TOO_LARGE,
                    "a frame has at most " + Limits.FRAME_BYTES + " bytes",
                    loopThread.nowMs());
        } else if (problem.getCause() instanceof SSLException) {
            channel.close();
        } else if (problem instanceof DecoderException) {
            connection.refuse(
                    Farewell.FAREWELL_MALFORMED, "not a WebSocket frame: " + problem.getMessage(), loopThread.nowMs());
        } else {
            if (!(problem instanceof IOException || problem instanceof PrematureChannelClosureException)) {
                log(() -> LOG.error("The connection of {} failed", client.getHostAddress(), problem));
            }
            channel.close();
        }
    }

    private void log(Runnable line) {
        connection.grant().ifPresentOrElse(grant -> new LogContext(grant.character(), grant.name()).in(line), line);
    }
}
