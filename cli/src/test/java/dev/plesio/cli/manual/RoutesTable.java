package dev.plesio.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Generates the table of admin routes from the source of {@code RouteTable}, which has a comment above each route. */
final class RoutesTable {
    private static final Pattern ROUTE = Pattern.compile("(?:// (.*)\\s+)?\\b(get|post)\\(\\s*\"(/[^\"]+)\"");

    private RoutesTable() {}

    static String of(String source) {
        return GeneratedSections.header("Route", "Gives or does")
                + ROUTE.matcher(source)
                        .results()
                        .map(route -> {
                            String name = route.group(2).toUpperCase(Locale.ROOT) + " " + route.group(3);
                            assertThat(route.group(1))
                                    .as("the comment above %s in RouteTable", name)
                                    .isNotNull();
                            return GeneratedSections.row("`" + name + "`", route.group(1));
                        })
                        .collect(Collectors.joining());
    }
}
