package dev.plesio.server.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void visitsEachDueItemOnceWhileTheActionRemovesOrPostponesIt() {
        Random random = new Random(1);
        List<Schedule.Item> items =
                Stream.generate(Schedule.Item::new).limit(50).toList();
        Schedule<Schedule.Item> schedule = new Schedule<>();
        Map<Schedule.Item, Long> expected = new HashMap<>();
        for (long time = 0; time < 2_000; time++) {
            long nowMs = time;
            Schedule.Item changed = items.get(random.nextInt(items.size()));
            expected.put(changed, nowMs + random.nextInt(30));
            schedule.set(changed, expected.get(changed));

            schedule.forEachDue(nowMs, item -> {
                assertThat(expected.remove(item)).isEqualTo(nowMs);
                if (random.nextBoolean()) {
                    schedule.remove(item);
                } else {
                    expected.put(item, nowMs + random.nextInt(1, 30));
                    schedule.set(item, expected.get(item));
                }
            });

            assertThat(schedule.dueMs()).isGreaterThan(nowMs);
            assertThat(expected.values()).allMatch(deadlineMs -> deadlineMs >= schedule.dueMs());
        }
    }
}
