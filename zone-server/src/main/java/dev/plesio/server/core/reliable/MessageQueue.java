package dev.plesio.server.core.reliable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Messages in the order of their sequence numbers, and their total size. */
final class MessageQueue<T extends Sequenced> {
    private final ArrayDeque<T> messages = new ArrayDeque<>(0);
    private int bytes;

    void add(T message) {
        messages.add(message);
        bytes += message.bytes();
    }

    /** Removes the messages with this number or a lower one, and returns how many those were. */
    int removeUpTo(long number) {
        int before = messages.size();
        while (!messages.isEmpty() && messages.getFirst().number() <= number) {
            bytes -= messages.removeFirst().bytes();
        }
        return before - messages.size();
    }

    void clear() {
        messages.clear();
        bytes = 0;
    }

    /** The oldest message. The queue must not be empty. */
    T first() {
        return messages.getFirst();
    }

    List<T> toList() {
        return List.copyOf(messages);
    }

    /** The oldest messages that fit into {@code maxBytes}. The first is included however large it is. */
    List<T> oldest(int maxBytes) {
        if (bytes <= maxBytes) {
            return toList();
        }
        List<T> batch = new ArrayList<>();
        int room = maxBytes;
        for (T message : messages) {
            room -= message.bytes();
            if (room < 0 && !batch.isEmpty()) {
                break;
            }
            batch.add(message);
        }
        return batch;
    }

    int size() {
        return messages.size();
    }

    int bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return messages.isEmpty();
    }
}
