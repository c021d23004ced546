package dev.plesio.server.settings.network;

import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** The load balancers that are trusted to report a client's address, and the header that they use. */
public record Proxies(List<Subnet> trusted, Header header) {
    static final String TRUSTED = "gateway.trusted-proxies";
    private static final String HEADER = "gateway.proxy-header";

    /** Only the configured header is read, because a balancer passes the others on as the client wrote them. */
    public enum Header {
        X_FORWARDED_FOR,
        FORWARDED,
        PROXY_PROTOCOL
    }

    public boolean trusts(InetAddress address) {
        return trusted.stream().anyMatch(subnet -> subnet.contains(address));
    }

    static Proxies read(SettingValues values) {
        List<Subnet> trusted = new ArrayList<>();
        for (String item : values.list(TRUSTED)) {
            Subnet subnet = Subnet.parse(item)
                    .orElseThrow(() -> values.wrong(TRUSTED, "a list of IP addresses or ranges, such as 10.0.0.0/24"));
            if (subnet.bits() == 0) {
                throw new SettingsException(TRUSTED + " has " + item + ", so any client could claim any address."
                        + " List only the load balancers");
            }
            trusted.add(subnet);
        }
        Header header = values.choice(HEADER, Header.values());
        if (trusted.isEmpty() && header != Header.X_FORWARDED_FOR) {
            throw new SettingsException(
                    HEADER + " is set, but believed of nobody. List the load balancers in " + TRUSTED);
        }
        return new Proxies(List.copyOf(trusted), header);
    }
}
