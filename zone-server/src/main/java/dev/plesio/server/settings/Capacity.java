package dev.plesio.server.settings;

import dev.plesio.server.settings.source.SettingValues;

/**
 * The limits past which a node refuses logins.
 *
 * @param overloadAfterS how long it must have been behind before it refuses logins; zero for never
 * @param balancesClients whether it sends clients to other nodes, and takes theirs, while none is stopping
 */
public record Capacity(int maxPlayers, int loginsPerS, int overloadAfterS, boolean balancesClients) {
    public static Capacity read(SettingValues values) {
        return new Capacity(
                values.count("gateway.max-players", 1, 1_000_000),
                values.count("gateway.login-rate", 1, 100_000),
                (values.millis("gateway.overload-after", 0, 600_000) + 999) / 1_000,
                values.flag("gateway.balance-clients"));
    }
}
