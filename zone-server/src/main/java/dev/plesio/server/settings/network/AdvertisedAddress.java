package dev.plesio.server.settings.network;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.settings.source.SettingValues;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;

/**
 * Translates {@code cluster.bind-port} and {@code cluster.source-host} into Pekko's settings, for a node that others
 * reach through a relay or a forwarded port.
 */
public final class AdvertisedAddress {
    public static final String BIND_PORT = "pekko.remote.artery.bind.port";

    private AdvertisedAddress() {}

    public static Config read(SettingValues values, Endpoint cluster) {
        Map<String, Object> pekko = new HashMap<>();
        int bindPort = values.count("cluster.bind-port", 0, 65_535);
        if (bindPort != 0) {
            if (cluster.port() == 0) {
                throw values.wrong("cluster.port", "the port that leads to cluster.bind-port");
            }
            pekko.put(BIND_PORT, bindPort);
        }
        String source = values.text("cluster.source-host").strip();
        if (!source.isEmpty()) {
            try {
                pekko.put(
                        "pekko.remote.artery.advanced.tcp.outbound-client-hostname",
                        InetAddress.getByName(source).getHostAddress());
            } catch (UnknownHostException e) {
                throw values.wrong("cluster.source-host", "an IP address, or a name that resolves");
            }
        }
        return ConfigFactory.parseMap(pekko);
    }
}
