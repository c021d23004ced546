package dev.plesio.protocol.motion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MotionTest {
    private static final Object[] ONE = {
        1L, Vec3.ZERO, Vec3.ZERO, Vec3.ZERO, Orientation.ZERO, Vec3.ZERO, false, 0, 0.0, 0
    };
    private static final Object[] OTHER = {
        2L, Vec3.of(1, 0), Vec3.of(2, 0), Vec3.of(3, 0), new Orientation(1, 0, 0), Vec3.of(4, 0), true, 1, 1.0, 1
    };

    @Test
    void motionsThatDifferInAnyComponentAreNotEqual() throws ReflectiveOperationException {
        assertThat(motionOf(OTHER)).isEqualTo(motionOf(OTHER)).hasSameHashCodeAs(motionOf(OTHER));
        for (int i = 0; i < ONE.length; i++) {
            Object[] changed = ONE.clone();
            changed[i] = OTHER[i];
            assertThat(motionOf(changed)).isNotEqualTo(motionOf(ONE));
        }
    }

    private static Motion motionOf(Object[] components) throws ReflectiveOperationException {
        Class<?>[] types = Arrays.stream(Motion.class.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        return Motion.class.getConstructor(types).newInstance(components);
    }
}
