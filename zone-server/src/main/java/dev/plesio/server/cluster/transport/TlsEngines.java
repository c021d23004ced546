package dev.plesio.server.cluster.transport;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.tls.ClusterTls;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import scala.Option;

/** Makes Pekko's links use {@link ClusterTls}. Its engines do all the checking, so sessions are not verified again. */
public final class TlsEngines implements SSLEngineProvider {
    private static final Config TRANSPORT = ConfigFactory.parseString("pekko.remote.artery.transport = tls-tcp");

    private final ClusterTls tls;

    private TlsEngines(ClusterTls tls) {
        this.tls = tls;
    }

    /** Nothing under {@code pekko} in a settings file can turn TLS off again. */
    public static ActorSystemSetup setUp(Config config, Optional<ClusterTls> tls) {
        if (tls.isEmpty()) {
            return ActorSystemSetup.create(BootstrapSetup.create(config));
        }
        return ActorSystemSetup.create(
                BootstrapSetup.create(TRANSPORT.withFallback(config)),
                SSLEngineProviderSetup.create(system -> new TlsEngines(tls.get())));
    }

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        return tls.newServerEngine();
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return tls.newClientEngine(host, port);
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return Option.empty();
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return Option.empty();
    }
}
