package dev.plesio.server.core.reliable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The messages that a sender keeps, in the order of their sequence numbers, and their total size. */
public abstract class MessageQueue<T extends Sequenced> {
    private final ArrayDeque<T> messages = new ArrayDeque<>(0);
    private int bytes;

    /** Queues a message, whose number must be above all earlier ones. */
    public void add(T message) {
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

    public int size() {
        return messages.size();
    }

    public int bytes() {
        return bytes;
    }

    public boolean isEmpty() {
        return messages.isEmpty();
    }
}
