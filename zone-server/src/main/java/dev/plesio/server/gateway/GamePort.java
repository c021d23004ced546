package dev.plesio.server.gateway;

import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.settings.network.NetworkSettings;
import io.netty.channel.Channel;
import java.util.Optional;

/** What the sockets of the game port share until they become clients. Thread-safe. */
record GamePort(
        NetworkSettings settings,
        Optional<TlsPipeline> tls,
        ConnectionLimiter<Channel> limiter,
        PlayPage page,
        Counters counters) {}
