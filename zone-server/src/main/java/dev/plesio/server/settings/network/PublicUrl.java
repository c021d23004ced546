package dev.plesio.server.settings.network;

import dev.plesio.server.settings.source.SettingValues;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The URL at which clients reach this particular node, bypassing any load balancer.
 *
 * @param isLocal whether all clients are on this machine, and so can use the address that the node listens on
 */
public record PublicUrl(@Nullable URI given, boolean isLocal) {
    private static final String KEY = "gateway.public-url";
    private static final Pattern LOOPBACK = Pattern.compile("127(\\.\\d+){3}|[0:]+:0*1");

    public Optional<URI> urlOf(URI listening) {
        return Optional.ofNullable(given == null && isLocal ? listening : given);
    }

    static PublicUrl read(SettingValues values, Endpoint gateway) {
        String text = values.text(KEY).strip();
        if (text.isEmpty()) {
            boolean onLoopback = LOOPBACK.matcher(gateway.host()).matches();
            return new PublicUrl(
                    null, onLoopback && values.list(Proxies.TRUSTED).isEmpty());
        }
        URI url = SettingValues.toUrl(text, "wss?")
                .orElseThrow(() -> values.wrong(KEY, "a URL such as wss://node1.example.com/play"));
        return new PublicUrl(url, false);
    }
}
