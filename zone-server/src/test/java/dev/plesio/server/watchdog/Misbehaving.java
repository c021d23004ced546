package dev.plesio.server.watchdog;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A game's code, for a test to load with checkpoints. */
@SuppressWarnings({"InfiniteRecursion", "EmptyCatch", "ModifiedButNotUsed", "ReturnValueIgnored"})
public final class Misbehaving implements Callable<Object> {
    private final String how;

    public Misbehaving(String how) {
        this.how = how;
    }

    private static final class Table {
        static final int SIZE = IntStream.range(0, 10).map(i -> 1).sum();
    }

    @Override
    public Object call() throws Exception {
        return switch (how) {
            case "loop" -> loop();
            case "recursion" -> branches(200);
            case "catching" -> catching();
            case "catching a stack overflow" -> overflowing();
            case "returning after a catch" -> returning();
            case "sleeping" -> sleeping();
            case "joining" -> new CompletableFuture<>().join();
            case "regex" -> "a".repeat(200).matches("(.*a){20}\\1b");
            case "endless stream" -> Stream.generate(Math::random).count();
            case "random stream" -> new Random(1).ints().sum();
            case "long range" -> LongStream.range(0, Long.MAX_VALUE).sum();
            case "hoarding" -> hoarding();
            case "huge array" -> new long[Integer.MAX_VALUE - 8];
            case "huge grid" -> new int[1_000_000][1_000_000];
            case "huge cube" -> new byte[10_000][10_000][10_000];
            case "huge list" -> new ArrayList<>(Integer.MAX_VALUE - 8);
            case "huge text" -> "ab".repeat(1_000_000_000);
            case "garbage" -> garbage();
            case "table" -> Table.SIZE;
            default -> honest();
        };
    }

    private static Object loop() {
        while (true) {}
    }

    private static long branches(int depth) {
        return depth == 0 ? 1 : branches(depth - 1) + branches(depth - 1);
    }

    private static Object catching() {
        while (true) {
            try {
                loop();
            } catch (Throwable ignored) {
            }
        }
    }

    private static Object overflowing() {
        try {
            return overflowing();
        } catch (Throwable e) {
            return overflowing();
        }
    }

    private static Object returning() {
        try {
            return loop();
        } catch (Throwable e) {
            return Table.SIZE;
        }
    }

    private static Object sleeping() {
        while (true) {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException ignored) {
            }
        }
    }

    private static Object hoarding() {
        List<long[]> kept = new ArrayList<>();
        while (true) {
            kept.add(new long[1_000]);
        }
    }

    private static Object garbage() {
        Object[] last = {null};
        for (int i = 0; i < 50_000; i++) {
            last[0] = new long[1_000];
        }
        return last;
    }

    /** Uses each thing that is rewritten. */
    private static Object honest() {
        int[][][] cube = new int[2][3][4];
        return List.of(
                List.of(cube.length, cube[0].length, cube[0][0].length, new String[5][6][0].length),
                "a1b22".replaceAll("(\\d+)", "<$1>") + "a1b22".replaceFirst("\\d", "") + "ab".repeat(2),
                List.of(java.util.regex.Pattern.compile(",").split("a,b")),
                java.util.regex.Pattern.matches("a+", "aa"),
                CompletableFuture.completedFuture(7).join(),
                IntStream.rangeClosed(1, 3).sum()
                        + LongStream.range(1, 3_000_000).count(),
                Stream.iterate(1, n -> 2 * n).limit(3).toList(),
                new Random(1).ints(0, 9).limit(3).boxed().toList());
    }
}
