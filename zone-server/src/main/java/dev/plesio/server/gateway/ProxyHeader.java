package dev.plesio.server.gateway;

import dev.plesio.server.settings.network.Subnet;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes HAProxy's PROXY header, version 1 or 2, from Netty's decoder, and then removes itself from the pipeline.
 * A header that names no client, such as that of a load balancer's health check, is accepted.
 */
final class ProxyHeader extends SimpleChannelInboundHandler<HAProxyMessage> {
    private final Consumer<InetAddress> client;
    private final Runnable malformed;

    ProxyHeader(Consumer<InetAddress> client, Runnable malformed) {
        this.client = client;
        this.malformed = malformed;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HAProxyMessage header) {
        Optional.ofNullable(header.sourceAddress()).flatMap(Subnet::literal).ifPresent(client);
        context.pipeline().remove(this);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
    public void exceptionCaught(ChannelHandlerContext context, Throwable problem) {
        if (problem instanceof DecoderException) {
            malformed.run();
        }
        context.close();
    }
}
