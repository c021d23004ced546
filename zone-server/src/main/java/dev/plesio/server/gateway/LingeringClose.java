package dev.plesio.server.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Takes what a client still sends after its goodbye. A little is decoded, for the closing frame. More is thrown away,
 * so that a client that is stuck in a write gets to read the goodbye. A flood beyond that is left in its own buffers.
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

    /** A decoder that has had nothing would ask for more. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (bytes <= DECODED_BYTES) {
            context.fireChannelReadComplete();
        }
    }
}
