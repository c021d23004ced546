package dev.plesio.server.world;

import dev.plesio.server.mail.Letter;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;

/** The letters that a client is not known to have read, which it gets again if it resumes. */
final class Backlog {
    /** Half of what may wait for a connection, so that all of it can be sent at once. */
    private static final int MAX_BYTES = 512 << 10;

    record Bag(List<Letter> letters, long lastForgotten) {}

    private final ArrayDeque<Letter> letters = new ArrayDeque<>(0);
    private int bytes;
    private long lastForgotten;

    void add(Letter letter) {
        letters.add(letter);
        bytes += letter.bytes();
        while (bytes > MAX_BYTES) {
            forgetUpTo(letters.getFirst().number());
        }
    }

    void confirm(long number) {
        while (!letters.isEmpty() && letters.getFirst().number() <= number) {
            bytes -= letters.removeFirst().bytes();
        }
    }

    void forgetUpTo(long number) {
        confirm(number);
        lastForgotten = number;
    }

    boolean isWholeAfter(long number) {
        return number >= lastForgotten;
    }

    Collection<Letter> letters() {
        return letters;
    }

    Bag pack() {
        return new Bag(List.copyOf(letters), lastForgotten);
    }

    static Backlog of(Bag bag) {
        Backlog backlog = new Backlog();
        backlog.lastForgotten = bag.lastForgotten;
        bag.letters.forEach(backlog::add);
        return backlog;
    }
}
