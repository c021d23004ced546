package dev.plesio.server.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The web pages that may open a socket.
 *
 * @param allowed as browsers write them, where {@code *.} stands for any subdomain; empty for any page
 */
public record Origins(List<String> allowed) {
    private static final String KEY = "gateway.origins";
    private static final Pattern FORM = Pattern.compile(
            "[a-z][a-z0-9+.-]*://(?:(?:\\*\\.)?[a-z0-9_-]+(?:\\.[a-z0-9_-]+)*|\\[[0-9a-f:]+])(?::\\d{1,5})?");

    public boolean allows(String origin) {
        String page = spelt(origin);
        return allowed.isEmpty() || allowed.stream().anyMatch(entry -> matches(entry, page));
    }

    static Origins read(Values values) throws SettingsException {
        List<String> allowed = new ArrayList<>();
        for (String item : values.list(KEY)) {
            if (!FORM.matcher(spelt(item)).matches()) {
                throw values.wrong(
                        KEY,
                        "empty for any page, or a list such as https://play.example.com, https://*.example.com,"
                                + " each with its scheme and no path");
            }
            allowed.add(spelt(item));
        }
        return new Origins(List.copyOf(allowed));
    }

    private static boolean matches(String entry, String page) {
        int star = entry.indexOf('*');
        return star < 0
                ? entry.equals(page)
                : page.startsWith(entry.substring(0, star)) && page.endsWith(entry.substring(star + 1));
    }

    /** A browser leaves out the scheme's usual port, and the slash that its address bar shows. */
    private static String spelt(String origin) {
        return origin.toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(?:(https://.*):443|(http://.*):80)$", "$1$2");
    }
}
