package dev.plesio.server.watchdog;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Replacements, with checkpoints, for the JDK calls that most often run for ever. {@link Instrumenter} finds them by
 * name. The replacement of an instance method takes the receiver as its first argument, and that of a static method has
 * "Of" and the class appended to its name.
 */
public final class CheckedCalls {
    /** A shorter range soon ends, and keeps its known size. */
    private static final long LONG_RANGE = 1 << 20;

    /** Polls at each character, because a regular expression keeps reading its text while it backtracks. */
    private record CheckedText(String text) implements CharSequence {
        @Override
        public char charAt(int index) {
            Checkpoints.poll();
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private CheckedCalls() {}

    public static Matcher matcher(Pattern pattern, CharSequence text) {
        return pattern.matcher(checked(text));
    }

    public static String[] split(Pattern pattern, CharSequence text) {
        return pattern.split(checked(text));
    }

    public static boolean matchesOfPattern(String regex, CharSequence text) {
        return Pattern.matches(regex, checked(text));
    }

    public static boolean matches(String text, String regex) {
        return Pattern.matches(regex, checked(text));
    }

    public static String replaceAll(String text, String regex, String replacement) {
        return Pattern.compile(regex).matcher(checked(text)).replaceAll(replacement);
    }

    public static String replaceFirst(String text, String regex, String replacement) {
        return Pattern.compile(regex).matcher(checked(text)).replaceFirst(replacement);
    }

    public static String repeat(String text, int count) {
        Checkpoints.allocate(count, text.length());
        return text.repeat(count);
    }

    /** {@code join} ignores an interrupt, and {@code get} does not. */
    public static <T> T join(CompletableFuture<T> future) {
        if (Watchdog.currentRun() != null && future.getClass() == CompletableFuture.class) {
            try {
                future.get();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                Checkpoints.poll();
            } catch (ExecutionException | CancellationException e) {
                // It is thrown below, in the form that the caller expects.
            }
        }
        return future.join();
    }

    public static IntStream rangeOfIntStream(int from, int to) {
        return (long) to - from < LONG_RANGE ? IntStream.range(from, to) : checked(IntStream.range(from, to));
    }

    public static IntStream rangeClosedOfIntStream(int from, int to) {
        return (long) to - from < LONG_RANGE
                ? IntStream.rangeClosed(from, to)
                : checked(IntStream.rangeClosed(from, to));
    }

    public static LongStream rangeOfLongStream(long from, long to) {
        return (double) to - from < LONG_RANGE ? LongStream.range(from, to) : checked(LongStream.range(from, to));
    }

    public static LongStream rangeClosedOfLongStream(long from, long to) {
        return (double) to - from < LONG_RANGE
                ? LongStream.rangeClosed(from, to)
                : checked(LongStream.rangeClosed(from, to));
    }

    /** A filter also makes the size unknown, so that a list of all elements is not allocated at once. */
    public static <T> Stream<T> checked(Stream<T> source) {
        return source.filter(unused -> pollAndKeep());
    }

    public static IntStream checked(IntStream source) {
        return source.filter(unused -> pollAndKeep());
    }

    public static LongStream checked(LongStream source) {
        return source.filter(unused -> pollAndKeep());
    }

    public static DoubleStream checked(DoubleStream source) {
        return source.filter(unused -> pollAndKeep());
    }

    /** Wraps only strings, because the JDK has special cases for buffers and builders. */
    private static CharSequence checked(CharSequence text) {
        return text instanceof String string ? new CheckedText(string) : text;
    }

    private static boolean pollAndKeep() {
        Checkpoints.poll();
        return true;
    }
}
