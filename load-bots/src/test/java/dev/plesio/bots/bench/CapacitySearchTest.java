package dev.plesio.bots.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CapacitySearchTest {
    @Property
    void findsAnyCapacityWithinFivePercentInFewLoads(@ForAll @IntRange(max = 12_000) int capacity) {
        List<Integer> tried = loadsTried(2_000, capacity);

        int reachable = Math.min(capacity, BenchPlan.MAX_PLAYERS);
        int found = tried.stream().filter(load -> load <= capacity).reduce(0, Math::max);
        assertThat(found).isGreaterThanOrEqualTo((int) Math.min(reachable / 1.05, reachable - 20));
        assertThat(tried)
                .doesNotHaveDuplicates()
                .hasSizeLessThanOrEqualTo(capacity < 1_000 ? 11 : 8)
                .allMatch(load -> load >= BenchPlan.MIN_PLAYERS && load <= BenchPlan.MAX_PLAYERS);
    }

    @Property
    void findsACapacityNearTheFirstLoadInFourLoads(@ForAll @IntRange(min = 6_700, max = 9_599) int capacity) {
        assertThat(loadsTried(8_000, capacity)).hasSizeLessThanOrEqualTo(4);
    }

    private static List<Integer> loadsTried(int first, int capacity) {
        CapacitySearch search = new CapacitySearch(first);
        List<Integer> tried = new ArrayList<>();
        for (OptionalInt next = search.next(); next.isPresent() && tried.size() < 50; next = search.next()) {
            tried.add(next.getAsInt());
            search.note(next.getAsInt(), next.getAsInt() <= capacity);
        }
        return tried;
    }
}
