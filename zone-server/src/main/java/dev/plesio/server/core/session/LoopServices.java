package dev.plesio.server.core.session;

import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import java.util.random.RandomGenerator;

/** What the connections of one gateway loop use of the node around them. */
record LoopServices(
        WorldConfig config,
        MessageBus bus,
        Authenticator authenticator,
        AdmissionControl admissionControl,
        Counters counters,
        RandomGenerator random) {}
