package dev.plesio.server.core.session;

import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.outbound.ChannelSubscriber;
import dev.plesio.server.core.session.outbound.FrameSender;
import java.util.random.RandomGenerator;

/** What the connections of one gateway loop use of the node around them, and share with each other. */
record LoopServices(
        WorldConfig config,
        ActorBus bus,
        Authenticator authenticator,
        AdmissionControl admissionControl,
        Counters counters,
        RandomGenerator random,
        ChannelSubscriber channelSubscriber,
        FrameSender.Shared sending,
        NodeList nodes) {}
