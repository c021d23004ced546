package dev.plesio.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Updates the numbers in a page from constants in the code. In {@code 64 KiB<!--Limits.FRAME_BYTES-->}, the number is
 * replaced with that constant's value, in the unit that the page has chosen.
 *
 * @param sources the Java files in which to look for a constant's class
 */
record LimitValues(List<Path> sources) {
    private static final Pattern MARKED = Pattern.compile("([\\d,.]*\\d)?( [A-Za-z]+)?<!--(\\w+)\\.(\\w+)-->");

    private static final Map<String, Long> BYTES_BY_UNIT =
            Map.of("", 1L, " kB", 1_000L, " MB", 1_000_000L, " KiB", 1L << 10, " MiB", 1L << 20);
    private static final Map<String, Long> MILLIS_BY_UNIT =
            Map.of(" ms", 1L, " s", 1_000L, " min", 60_000L, " h", 3_600_000L, " days", 86_400_000L);

    String update(String page) {
        assertThat(MARKED.matcher(page).results())
                .filteredOn(marked -> fields(marked).size() != 1)
                .map(marked -> marked.group(3) + "." + marked.group(4))
                .as("constants that the page names, but that are gone or ambiguous. Update their names in the page")
                .isEmpty();
        return MARKED.matcher(page).replaceAll(marked -> {
            String unit = Objects.requireNonNullElse(marked.group(2), "");
            String name = marked.group(3) + "." + marked.group(4);
            Long divisor = MILLIS_BY_UNIT.containsKey(unit) ? MILLIS_BY_UNIT.get(unit) : BYTES_BY_UNIT.get(unit);
            if (marked.group(1) == null || divisor == null) {
                throw new AssertionError("write a number, and a known unit or none, directly before " + name);
            }
            Object value = valueOf(fields(marked).get(0));
            BigDecimal amount = value instanceof Duration duration
                    ? BigDecimal.valueOf(duration.toMillis())
                    : new BigDecimal(value.toString());
            if (MILLIS_BY_UNIT.containsKey(unit) && name.endsWith("_S")) {
                amount = amount.movePointRight(3);
            }
            return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
                            .format(amount.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL64))
                    + unit + "<!--" + name + "-->";
        });
    }

    private List<Field> fields(MatchResult marked) {
        return sources.stream()
                .filter(file -> file.endsWith(marked.group(3) + ".java"))
                .flatMap(file -> Stream.of(classOf(file).getNestMembers()))
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(marked.group(4)))
                .toList();
    }

    private static Object valueOf(Field constant) {
        try {
            constant.setAccessible(true);
            return constant.get(null);
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static Class<?> classOf(Path file) {
        String name = file.toUri()
                .getPath()
                .replaceFirst(".*/src/\\w+/java/(.*)\\.java", "$1")
                .replace('/', '.');
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(name + " is not on the class path of the plesio command", e);
        }
    }
}
