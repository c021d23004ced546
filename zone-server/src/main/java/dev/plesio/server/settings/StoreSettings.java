package dev.plesio.server.settings;

import dev.plesio.server.settings.source.SettingValues;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which database a node uses, and how it connects.
 *
 * @param url a {@code jdbc:postgresql:} URL, from which the user and the password have been taken out; or empty for
 *     SQLite
 * @param user empty for the driver's default
 * @param password empty for none
 * @param data the folder of the SQLite store, and of the saves that a stop could not write. It may not exist yet.
 */
public record StoreSettings(String url, String user, String password, Path data, int connections, Previous previous) {
    /** The game and zone size that the operator confirms replacing. Empty and zero mean no change. */
    public record Previous(String game, double zoneSizeM) {}

    private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";

    /** Matches a JDBC URL, and the form that psql and hosting services use. */
    private static final Pattern POSTGRESQL = Pattern.compile("(?i)(?:jdbc:)?postgres(?:ql)?:"
            + "(?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<hosts>" + HOST + "(?:," + HOST
            + ")*)(?:/|(?=\\?)|$))?"
            + "(?<database>[^/?@]*)(?:\\?(?<query>.*))?");

    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:[a-z0-9]+:|[a-z0-9+]+://)");

    /** Leaves out the password and the URL's parameters, so that no secret can reach a log. */
    @Override
    public String toString() {
        return url.isEmpty() ? "SQLite in " + data : url.replaceFirst("\\?.*", "");
    }

    static StoreSettings read(SettingValues values) {
        if (values.text("store.data").isBlank()) {
            throw values.wrong("store.data", "a folder");
        }
        StoreSettings given = new StoreSettings(
                values.text("store.url").strip(),
                values.text("store.user"),
                values.text("store.password").replaceFirst("\\R$", ""),
                values.path("store.data"),
                values.count("store.connections", 1, 100),
                new Previous(
                        values.text("store.previous-game").strip(),
                        values.metres("store.previous-zone-size", 0, 100_000)));
        return given.url.isEmpty() ? given : given.withUrlTakenApart();
    }

    /** Moves the user and password out of the URL, because drivers and pools quote the URL in their errors. */
    private StoreSettings withUrlTakenApart() {
        Matcher parts = POSTGRESQL.matcher(url);
        if (!parts.matches()) {
            throw refusal();
        }
        // A plus sign means a space only in the query.
        String urlUser = decode(part(parts, "user").replace("+", "%2B"));
        String urlPassword = decode(part(parts, "password").replace("+", "%2B"));
        List<String> parameters = new ArrayList<>();
        for (String parameter : part(parts, "query").split("&", -1)) {
            String value = decode(parameter.substring(parameter.indexOf('=') + 1));
            if (parameter.startsWith("user=")) {
                urlUser = value;
            } else if (parameter.startsWith("password=")) {
                urlPassword = value;
            } else if (!parameter.isEmpty()) {
                parameters.add(parameter);
            }
        }
        String hosts = part(parts, "hosts");
        return new StoreSettings(
                "jdbc:postgresql:" + (hosts.isEmpty() ? "" : "//" + hosts + "/") + part(parts, "database")
                        + (parameters.isEmpty() ? "" : "?" + String.join("&", parameters)),
                user.isEmpty() ? urlUser : user,
                password.isEmpty() ? urlPassword : password,
                data,
                connections,
                previous);
    }

    private static String part(Matcher parts, String name) {
        return Objects.requireNonNullElse(parts.group(name), "");
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw new SettingsException("store.url has a % that starts no escape. Write it as %25");
        }
    }

    /** Only the scheme is shown, since the rest may hold a password. */
    private SettingsException refusal() {
        String expected = "store.url must be a PostgreSQL URL, such as jdbc:postgresql://HOST:5432/DATABASE";
        Matcher scheme = SCHEME.matcher(url);
        if (scheme.lookingAt() && scheme.group().toLowerCase(Locale.ROOT).contains("postgres")) {
            return new SettingsException(expected + ". A password with / or ? in it goes in store.password");
        }
        return new SettingsException(
                expected + (scheme.lookingAt() ? ", but starts with " + scheme.group() + " instead" : "")
                        + ". For SQLite leave it empty, and name a folder with store.data or --data");
    }
}
