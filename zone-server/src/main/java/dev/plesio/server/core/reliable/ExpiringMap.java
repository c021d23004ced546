package dev.plesio.server.core.reliable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A map whose entries expire a fixed time after they were last put. So they expire in the order in which they were put,
 * and only the oldest is ever looked at. It is plain data, and can migrate in an actor's {@code State}.
 */
public class ExpiringMap<K, V> {
    private record Entry<V>(V value, long expiryMs) {}

    private final long lifetimeMs;
    private final Map<K, Entry<V>> oldestFirst = new LinkedHashMap<>();

    /** When the oldest entry expires. */
    private long dueMs = RetryTimer.NEVER;

    public ExpiringMap(long lifetimeMs) {
        this.lifetimeMs = lifetimeMs;
    }

    public final void put(K key, V value, long nowMs) {
        oldestFirst.remove(key);
        oldestFirst.put(key, new Entry<>(value, nowMs + lifetimeMs));
        updateDue();
    }

    /** An entry is found until {@link #expire} has removed it. */
    public final @Nullable V get(K key) {
        Entry<V> entry = oldestFirst.get(key);
        return entry == null ? null : entry.value;
    }

    public final void remove(K key) {
        oldestFirst.remove(key);
        updateDue();
    }

    /** Starts the lifetime of every entry again. */
    public final void renewAll(long nowMs) {
        oldestFirst.replaceAll((key, entry) -> new Entry<>(entry.value, nowMs + lifetimeMs));
        updateDue();
    }

    /** Removes the entries that have expired, and returns when the next one will. The action may put them back. */
    public final long expire(long nowMs, Consumer<V> onExpired) {
        while (dueMs <= nowMs) {
            K oldest = oldestFirst.keySet().iterator().next();
            V value = Objects.requireNonNull(get(oldest));
            remove(oldest);
            onExpired.accept(value);
        }
        return dueMs;
    }

    /** A copy, oldest first. */
    public final List<V> values() {
        return oldestFirst.values().stream().map(Entry::value).toList();
    }

    public final boolean isEmpty() {
        return dueMs == RetryTimer.NEVER;
    }

    private void updateDue() {
        dueMs = oldestFirst.isEmpty()
                ? RetryTimer.NEVER
                : oldestFirst.values().iterator().next().expiryMs;
    }
}
