package dev.plesio.server.settings.network;

import dev.plesio.server.settings.LoginSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The web pages that may open a socket.
 *
 * @param listed as browsers write them, where {@code *.} stands for any subdomain, and {@code *} alone for any page
 * @param ownHosts if none is listed, pages from these hosts and from loopback may connect, with any scheme and port
 */
public record Origins(List<String> listed, List<String> ownHosts) {
    private static final String KEY = "gateway.origins";
    private static final String ANY = "*";
    private static final Pattern FORM = Pattern.compile(
            "[a-z][a-z0-9+.-]*://((?:\\*\\.)?[a-z0-9_-]+(?:\\.[a-z0-9_-]+)*|\\[[0-9a-f:]+])(?::\\d{1,5})?");

    /** These names are never looked up in DNS, so an attacker's page cannot have one. */
    private static final Pattern LOOPBACK = Pattern.compile("(?:.+\\.)?localhost|127(?:\\.\\d{1,3}){3}|\\[::1]");

    /** Does not compare the origin with the Host header, because after DNS rebinding both have the attacker's name. */
    public boolean allows(String origin) {
        String page = normalise(origin);
        if (!listed.isEmpty()) {
            return listed.stream().anyMatch(entry -> matches(entry, page));
        }
        Matcher parts = FORM.matcher(page);
        return parts.matches() && (LOOPBACK.matcher(parts.group(1)).matches() || ownHosts.contains(parts.group(1)));
    }

    /**
     * A guest needs no secret, so on loopback only the origin check keeps out other pages in a local browser. Elsewhere
     * tokens keep them out, or the operator has chosen to let anyone play.
     */
    static Origins read(SettingValues values, Endpoint gateway, PublicUrl publicUrl) {
        List<String> listed = values.list(KEY).stream().map(Origins::normalise).toList();
        if (!listed.stream()
                .allMatch(item -> item.equals(ANY) || FORM.matcher(item).matches())) {
            String examples = "https://play.example.com, https://*.example.com, each with its scheme and no path";
            throw values.wrong(KEY, "* for any page, or a list such as " + examples);
        }
        Stream<String> ownHosts = Stream.concat(
                Stream.of(gateway.hostInUrl()),
                Stream.ofNullable(publicUrl.given()).map(URI::getHost));
        return new Origins(
                listed.isEmpty() && !LoginSettings.acceptsGuestsOnLoopback(values) ? List.of(ANY) : listed,
                ownHosts.map(Origins::normalise).toList());
    }

    private static boolean matches(String entry, String page) {
        int star = entry.indexOf('*');
        return star < 0
                ? entry.equals(page)
                : page.startsWith(entry.substring(0, star)) && page.endsWith(entry.substring(star + 1));
    }

    /** Spells an origin as a browser does: without the scheme's default port, and without a trailing slash. */
    private static String normalise(String origin) {
        return origin.toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(?:(https://.*):443|(http://.*):80)$", "$1$2");
    }
}
