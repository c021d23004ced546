package dev.plesio.server.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Handles what a client still sends after its {@code Goodbye}. The first bytes are decoded, to see the closing frame.
 * More are discarded, so that a client that is blocked in a write gets to read the reason. Beyond that the socket is no
 * longer read.
 */
final class LingeringClose extends ChannelInboundHandlerAdapter {
    private static final int DECODED_BYTES = 16 << 10;
    private static final int DISCARDED_BYTES = 4 << 20;

    private long bytes;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf read = (ByteBuf) message;
        bytes += read.readableBytes();
        if (bytes <= DECODED_BYTES) {
            context.fireChannelRead(read);
            return;
        }
        read.release();
        context.channel().config().setAutoRead(bytes <= DISCARDED_BYTES);
    }

    /** A decoder that has received nothing would request another read. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (bytes <= DECODED_BYTES) {
            context.fireChannelReadComplete();
        }
    }
}
