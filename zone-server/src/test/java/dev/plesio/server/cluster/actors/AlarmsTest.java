package dev.plesio.server.cluster.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class AlarmsTest {
    private final List<FutureTask<?>> tasks = new ArrayList<>();
    private final List<String> rung = new ArrayList<>();
    private final Runnable first = alarm("first");
    private final Runnable second = alarm("second");
    private final Alarms alarms = new Alarms((delay, task) -> {
        FutureTask<?> scheduled = new FutureTask<>(task, null);
        tasks.add(scheduled);
        return scheduled;
    });

    @Test
    void alarmsOfOneTimeShareOneTask() {
        alarms.set(first, 100, 0);
        alarms.set(second, 100, 30);
        assertThat(tasks).hasSize(1);

        tasks.remove(0).run();
        assertThat(rung).containsExactly("first", "second");

        alarms.set(first, 100, 99);
        assertThat(tasks).hasSize(1);
    }

    @Test
    void cancelledAlarmDoesNotRingAndTheLastOneTakesItsTaskAlong() {
        alarms.set(first, 100, 0);
        alarms.set(second, 100, 0);
        alarms.set(first, 200, 0);

        alarms.cancel(first, 100);
        alarms.cancel(first, 200);

        assertThat(tasks).extracting(FutureTask::isCancelled).containsExactly(false, true);
        tasks.get(0).run();
        assertThat(rung).containsExactly("second");
    }

    private Runnable alarm(String name) {
        return () -> rung.add(name);
    }
}
