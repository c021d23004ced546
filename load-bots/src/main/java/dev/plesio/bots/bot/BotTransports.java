package dev.plesio.bots.bot;

import dev.plesio.bots.Plan;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.link.BlockedDatagrams;
import dev.plesio.bots.link.DelayedDatagrams;
import dev.plesio.bots.link.DelayedTransport;
import dev.plesio.bots.run.RunContext;
import dev.plesio.client.Datagrams;
import dev.plesio.client.Transport;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Supplier;

/** One bot's sockets: to the server and, with peer-to-peer sync, to its peers. */
public record BotTransports(Transport server, Optional<Datagrams> peers) {

    /** Wraps a bot's sockets in the plan's delay and loss. A UDP socket is opened only if the bot has peers. */
    public static BotTransports of(
            RunContext context, int bot, Transport socket, Supplier<Datagrams> udp, DelayedTransport.Timer timer) {
        Plan plan = context.plan;
        Optional<Datagrams> peers =
                plan.sync() == SyncMode.MESH && !plan.cheats(bot) ? Optional.of(udp.get()) : Optional.empty();
        if (plan.blockUdp()) {
            peers = peers.map(BlockedDatagrams::new);
        }
        if (plan.latency().isZero() && plan.jitter().isZero()) {
            return new BotTransports(socket, peers);
        }
        return new BotTransports(
                new DelayedTransport(
                        socket,
                        plan.latency(),
                        plan.jitter(),
                        context.randomFor(bot, "server"),
                        context.clockNs,
                        timer),
                peers.map(direct -> new DelayedDatagrams(
                        direct, plan.latency(), plan.jitter(), context.randomFor(bot, "peers"), timer)));
    }

    /**
     * The address to listen on for peers. Peers are given the address that the server sees, so this is loopback for a
     * server on loopback, and otherwise every address. It may do a DNS lookup.
     */
    public static InetAddress peerAddressFor(URI server) {
        try {
            InetAddress host = InetAddress.getByName(server.getHost());
            if (host.isLoopbackAddress() || host.isAnyLocalAddress()) {
                return InetAddress.getByName(host instanceof Inet6Address ? "::1" : "127.0.0.1");
            }
            return new InetSocketAddress(0).getAddress();
        } catch (UnknownHostException e) {
            // The WebSocket fails too, and the report gives that cause.
            return InetAddress.getLoopbackAddress();
        }
    }
}
