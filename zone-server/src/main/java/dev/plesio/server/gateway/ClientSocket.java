package dev.plesio.server.gateway;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.session.Connection;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.core.session.Socket;
import dev.plesio.server.logs.LogContext;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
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

    /** The start of a packet that comes in fragments. */
    private @Nullable ByteArrayOutputStream fragments;

    ClientSocket(Channel channel, LoopThread loopThread, InetAddress client, Runnable onLogin) {
        this.client = client;
        this.onLogin = onLogin;
        this.channel = channel;
        this.writer = new SocketWriter(channel);
        this.loopThread = loopThread;
        this.connection = loopThread.open(this);
    }

    @Override
    public void send(byte[] bytes, int offset, int length) {
        loopThread.send(writer, bytes, offset, length);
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
        CloseWebSocketFrame frame = new CloseWebSocketFrame(status, reason.name());
        sendControl(SocketWriter.CLOSE, frame.content());
        frame.release();
        channel.eventLoop().schedule(() -> channel.close(), LINGER_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
        long nowMs = loopThread.nowMs();
        ByteBuf content = frame.content();
        loopThread.countReceived(content.readableBytes());
        if (frame instanceof BinaryWebSocketFrame && frame.isFinalFragment()) {
            received(ByteBufUtil.getBytes(content), nowMs);
        } else if (frame instanceof BinaryWebSocketFrame || frame instanceof ContinuationWebSocketFrame) {
            addFragment(content, frame.isFinalFragment(), nowMs);
        } else if (frame instanceof CloseWebSocketFrame) {
            connection.closed(nowMs);
            if (!closing) {
                sendControl(SocketWriter.CLOSE, content);
            }
            channel.close();
        } else if (frame instanceof TextWebSocketFrame) {
            connection.refuse(Farewell.FAREWELL_MALFORMED, "frames are binary, not text", nowMs);
        } else if (connection.admits(1, content.readableBytes(), nowMs)
                && frame instanceof PingWebSocketFrame
                && channel.isWritable()) {
            sendControl(SocketWriter.PONG, content);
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
        if (problem instanceof CorruptedWebSocketFrameException corrupt
                && corrupt.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)) {
            refuseTooLarge();
        } else if (problem.getCause() instanceof SSLException) {
            channel.close();
        } else if (problem instanceof DecoderException) {
            connection.refuse(
                    Farewell.FAREWELL_MALFORMED, "not a WebSocket frame: " + problem.getMessage(), loopThread.nowMs());
        } else {
            if (!(problem instanceof IOException)) {
                log(() -> LOG.error("The connection of {} failed", client.getHostAddress(), problem));
            }
            channel.close();
        }
    }

    private void received(byte[] packet, long nowMs) {
        connection.received(ByteBuffer.wrap(packet), nowMs);
        if (!loggedIn && connection.isLoggedIn()) {
            loggedIn = true;
            onLogin.run();
            String verb = connection.grant().orElseThrow().isResume() ? "Resumed" : "Logged in";
            log(() -> LOG.info("{} from {}", verb, client.getHostAddress()));
        }
    }

    /** The decoder has checked the order of fragments. Each counts as a message, or empty ones could be endless. */
    private void addFragment(ByteBuf content, boolean isLast, long nowMs) {
        ByteArrayOutputStream packet = fragments == null ? new ByteArrayOutputStream() : fragments;
        fragments = null;
        packet.writeBytes(ByteBufUtil.getBytes(content));
        if (packet.size() > Limits.FRAME_BYTES) {
            refuseTooLarge();
        } else if (isLast) {
            received(packet.toByteArray(), nowMs);
        } else if (connection.admits(1, 0, nowMs)) {
            fragments = packet;
        }
    }

    private void refuseTooLarge() {
        connection.refuse(
                Farewell.FAREWELL_TOO_LARGE,
                "a frame has at most " + Limits.FRAME_BYTES + " bytes",
                loopThread.nowMs());
    }

    private void sendControl(byte kind, ByteBuf content) {
        loopThread.flush();
        writer.send(kind, ByteBufUtil.getBytes(content), 0, content.readableBytes());
    }

    private void log(Runnable line) {
        connection.grant().ifPresentOrElse(grant -> new LogContext(grant.character(), grant.name()).in(line), line);
    }
}
