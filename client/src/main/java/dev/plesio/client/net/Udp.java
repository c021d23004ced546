package dev.plesio.client.net;

import dev.plesio.client.Datagrams;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One UDP socket, for packets between clients. Made by a {@link Network}. */
@SuppressWarnings("FutureReturnValueIgnored") // What cannot be sent is lost, as any packet may be.
final class Udp implements Datagrams {
    private final InetAddress local;
    private final EventLoop loop;
    private volatile @Nullable Channel channel;

    Udp(InetAddress local, EventLoop loop) {
        this.local = local;
        this.loop = loop;
    }

    @Override
    public void open(Consumer<byte[]> recipient) {
        channel = new Bootstrap()
                .group(loop)
                .channel(Epoll.isAvailable() ? EpollDatagramChannel.class : NioDatagramChannel.class)
                .handler(new SimpleChannelInboundHandler<DatagramPacket>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
                        recipient.accept(ByteBufUtil.getBytes(packet.content()));
                    }

                    @Override
                    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
                        // One unreachable peer must not close the socket for the others.
                    }
                })
                .bind(local, 0)
                .channel();
    }

    @Override
    public int port() {
        Channel open = channel;
        return open != null && open.isActive() && open.localAddress() instanceof InetSocketAddress bound
                ? bound.getPort()
                : 0;
    }

    @Override
    public void send(byte[] address, int port, byte[] packet) {
        Channel open = channel;
        if (open == null || !open.isActive() || !open.isWritable()) {
            return;
        }
        try {
            InetSocketAddress to = new InetSocketAddress(InetAddress.getByAddress(address), port);
            open.writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(packet), to));
        } catch (UnknownHostException | IllegalArgumentException notAnAddress) {
            // The peer will not acknowledge the message, so the server delivers it instead.
        }
    }

    @Override
    public void close() {
        Channel open = channel;
        if (open != null && open.isRegistered()) {
            open.close();
        }
    }
}
