package dev.plesio.server.cluster.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Step;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SnapshotCodecTest {
    enum Colour {
        RED,
        GREEN
    }

    sealed interface Phase {}

    record Idle() implements Phase {}

    record Busy(List<Long> ids, Set<Colour> colours) implements Phase {}

    static final class Queue<T> {
        final ArrayDeque<T> items = new ArrayDeque<>();
    }

    static final class State {
        final Map<String, Queue<Vec3>> queues = new LinkedHashMap<>();
        final Long2ObjectMap<Colour> byId = new Long2ObjectOpenHashMap<>();
        Queue<Vec3> current;
        Phase phase = new Idle();
        Step step;
        transient long retryMs = 5;
    }

    static final class Heir extends WithCallback {}

    static class WithCallback {
        List<Consumer<String>> listeners;
    }

    @Test
    void everyFieldButTheTransientOnesArrives() {
        State state = new State();
        state.current = new Queue<>();
        state.current.items.addAll(List.of(Vec3.ZERO, Vec3.of(1, 2)));
        state.queues.put("b", state.current);
        state.queues.put("a", new Queue<>());
        state.phase = new Busy(List.of(1L, 2L), EnumSet.of(Colour.GREEN));
        state.step = Step.getDefaultInstance();
        state.byId.put(7, Colour.RED);
        state.retryMs = 9;
        SnapshotCodec codec = new SnapshotCodec();

        State copy = (State) codec.decode(codec.encode(state));

        assertThat(copy.queues.keySet()).containsExactly("b", "a");
        assertThat(copy.current).isSameAs(copy.queues.get("b"));
        assertThat(copy.current.items).containsExactly(Vec3.ZERO, Vec3.of(1, 2));
        assertThat(copy.phase).isEqualTo(state.phase);
        assertThat(copy.step).isEqualTo(state.step);
        assertThat(copy.byId).isEqualTo(state.byId);
        assertThat(copy.retryMs).isEqualTo(5);
    }

    @Test
    void typesAreFoundThroughFieldsArgumentsAndSealedInterfaces() {
        assertThat(ReachableTypes.from(List.of(State.class), MessageTypes.ALL::contains))
                .containsExactly(State.class, Colour.class, Queue.class, Busy.class, Idle.class, Step.class);
    }

    @Test
    void stateThatHoldsACallbackIsRefusedByName() {
        assertThatThrownBy(() -> ReachableTypes.from(List.of(WithCallback.class), MessageTypes.ALL::contains))
                .hasMessageContaining("WithCallback.listeners may hold any java.util.function.Consumer");
    }

    @Test
    void inheritedFieldsAreFollowed() {
        assertThatThrownBy(() -> ReachableTypes.from(List.of(Heir.class), type -> false))
                .hasMessageContaining("Heir.listeners");
    }
}
