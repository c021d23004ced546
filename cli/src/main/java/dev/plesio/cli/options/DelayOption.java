package dev.plesio.cli.options;

import picocli.CommandLine.ITypeConverter;

/** Reads a network delay in milliseconds, from a whole number such as {@code 150} or a duration such as {@code 150ms}. */
public final class DelayOption implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
        return text.matches("[-+]?\\d{1,9}")
                ? Integer.parseInt(text)
                : (int) Math.min(
                        Integer.MAX_VALUE, new DurationOption().convert(text).toMillis());
    }
}
