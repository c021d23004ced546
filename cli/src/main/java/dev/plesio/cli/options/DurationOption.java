package dev.plesio.cli.options;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a duration such as {@code 500ms}, {@code 30s}, {@code 1.5m} or {@code 1h30m}. */
public final class DurationOption implements ITypeConverter<Duration> {
    private static final String NUMBER = "(\\d{1,9}(?:\\.\\d{1,9})?)";
    private static final Pattern PARTS = Pattern.compile("(?:Nh)?(?:Nm)?(?:Ns)?(?:Nms)?".replace("N", NUMBER));
    private static final long[] UNITS_MS = {3_600_000, 60_000, 1_000, 1};

    @Override
    public Duration convert(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = PARTS.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            throw new TypeConversionException("'" + text + "' is not a duration. "
                    + "Write a positive number and its unit, such as 500ms, 30s, 5m, 1h or 1m30s.");
        }
        double millis = 0;
        for (int unit = 0; unit < UNITS_MS.length; unit++) {
            String number = parts.group(unit + 1);
            millis += number == null ? 0 : Double.parseDouble(number) * UNITS_MS[unit];
        }
        return Duration.ofMillis(Math.round(millis));
    }
}
