package dev.plesio.bots.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** A page that is written from top to bottom. Every string given to it is shown as text, never read as markup. */
public final class Page {
    /** A headline figure. */
    public record Tile(String label, String value, String note) {}

    private static final String DOCUMENT = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
            <link rel="icon" href="data:,">
            <title>%s</title>
            <style>%s
            %s</style>
            </head>
            <body>
            <main>
            %s</main>
            <script>/* uPlot
            %s*/
            %s</script>
            <script>%s</script>
            </body>
            </html>
            """;

    private final String title;
    private final StringBuilder body = new StringBuilder();

    public Page(String title, String subtitle) {
        this.title = title;
        body.append("<header>" + element("h1", title) + element("p", subtitle) + "</header>\n");
    }

    /** Says that a run passed, or lists what it failed. */
    public Page verdict(List<String> failures) {
        if (failures.isEmpty()) {
            body.append("<div class=\"verdict passed\"><strong>Passed</strong></div>\n");
        } else {
            body.append("<div class=\"verdict failed\"><strong>Failed</strong><ul>");
            failures.forEach(failure -> body.append(element("li", failure)));
            body.append("</ul></div>\n");
        }
        return this;
    }

    public Page tiles(List<Tile> tiles) {
        body.append("<div class=\"tiles\">");
        for (Tile tile : tiles) {
            body.append("<div>" + element("span", tile.label) + element("strong", tile.value)
                    + element("span", tile.note) + "</div>");
        }
        body.append("</div>\n");
        return this;
    }

    public Page section(String heading, String explanation) {
        body.append(element("h2", heading) + element("p", explanation) + "\n");
        return this;
    }

    /** A table of names and their values. */
    public Page facts(Map<String, ?> rows) {
        body.append("<div class=\"card\"><table class=\"facts\">");
        rows.forEach((name, value) ->
                body.append("<tr>" + element("th", name) + element("td", String.valueOf(value)) + "</tr>"));
        body.append("</table></div>\n");
        return this;
    }

    /** A table of figures. The first row holds the headings, and the first column the names. */
    public Page table(List<List<String>> rows) {
        body.append("<div class=\"card\"><table class=\"figures\">");
        for (int i = 0; i < rows.size(); i++) {
            String tag = i == 0 ? "th" : "td";
            body.append("<tr>");
            rows.get(i).forEach(cell -> body.append(element(tag, cell)));
            body.append("</tr>");
        }
        body.append("</table></div>\n");
        return this;
    }

    /** Plots side by side, in as many rows as they need. */
    public Page plots(int columns, List<Plot> plots) {
        body.append("<div class=\"plots\" style=\"--columns:" + columns + "\">");
        for (Plot plot : plots) {
            body.append("<figure class=\"card\">" + element("figcaption", plot.title()));
            // In a script, only a "<" can end the element or start a comment. JSON has it in strings alone.
            body.append(
                    plot.isEmpty()
                            ? "<p class=\"empty\">No samples</p>"
                            : "<script type=\"application/json\">" + plot.json().replace("<", "\\u003c") + "</script>");
            body.append("</figure>\n");
        }
        body.append("</div>\n");
        return this;
    }

    public String html() {
        String uplot = "/META-INF/resources/webjars/uplot/" + uplotVersion();
        return DOCUMENT.formatted(
                escape(title),
                resource(uplot + "/dist/uPlot.min.css"),
                resource("page.css"),
                body,
                resource(uplot + "/LICENSE"),
                resource(uplot + "/dist/uPlot.iife.min.js"),
                resource("plots.js"));
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static String uplotVersion() {
        try (InputStream in = open("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
            Properties properties = new Properties();
            properties.load(in);
            return Objects.requireNonNull(properties.getProperty("version"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String resource(String name) {
        try (InputStream in = open(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static InputStream open(String name) {
        return Objects.requireNonNull(Page.class.getResourceAsStream(name), name);
    }
}
