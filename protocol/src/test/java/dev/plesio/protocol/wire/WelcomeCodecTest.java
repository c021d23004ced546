package dev.plesio.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.v1.Wire;
import java.io.IOException;
import java.util.BitSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WelcomeCodecTest {
    private static final MotionRules RULES = new MotionRules(Model.FVW, 6.5, 20, 100, 0.29, 5_000, 50, 200, 300, 4_000);

    private final Wire.Welcome.Builder welcome = WelcomeCodec.write(world(Terrain.drawn("##..", ".#.."))).toBuilder();

    @Property(tries = 100, seed = "6")
    void clientLearnsTheWorldThatTheServerHas(@ForAll long seed) throws IOException {
        BitSet walls = BitSet.valueOf(new long[] {new Random(seed).nextLong()});
        WorldInfo world = world(new Terrain(-3, 7, 16, 4, 32, walls));

        WorldInfo learnt = WelcomeCodec.read(
                Wire.Welcome.parseFrom(WelcomeCodec.write(world).toByteArray()));

        assertThat(learnt).usingRecursiveComparison().isEqualTo(world);
    }

    @Test
    void runsStartWithOpenTilesAndLeaveOutTheOpenRest() {
        assertThat(welcome.getGround().getRunsList()).containsExactly(0, 2, 3, 1);
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void everyModelCrossesTheWireWithItsThresholds(Model model) {
        MotionRules rules = RULES.withReckoning(model, 0.5, 0.052);
        WorldInfo world = new WorldInfo(Terrain.drawn("."), rules, new ZoneGrid(128), 50, 8, 16_000, true);

        assertThat(WelcomeCodec.read(WelcomeCodec.write(world)).rules()).isEqualTo(rules);
    }

    @Test
    void unknownModelReadsAsFirstOrder() {
        welcome.getMovementBuilder().setModelValue(99);

        assertThat(WelcomeCodec.read(welcome.build()).rules().model()).isEqualTo(Model.FPW);
    }

    @ParameterizedTest
    @ValueSource(ints = {9, Integer.MAX_VALUE, -1})
    void wallsBeyondTheGroundAreRefused(int run) {
        welcome.getGroundBuilder().addRuns(0).addRuns(run);

        assertThatIllegalArgumentException().isThrownBy(() -> WelcomeCodec.read(welcome.build()));
    }

    @Test
    void ruleThatOverflowsASignedIntegerIsRefused() {
        for (FieldDescriptor field : Wire.Movement.getDescriptor().getFields()) {
            if (field.getType() == FieldDescriptor.Type.UINT32) {
                Wire.Welcome.Builder broken = welcome.clone();
                broken.getMovementBuilder().setField(field, -1);

                assertThatIllegalArgumentException()
                        .as(field.getName())
                        .isThrownBy(() -> WelcomeCodec.read(broken.build()));
            }
        }
    }

    @Test
    void welcomeWithoutRulesIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WelcomeCodec.read(welcome.clearMovement().build()));
    }

    private static WorldInfo world(Terrain terrain) {
        return new WorldInfo(terrain, RULES, new ZoneGrid(128), 50, 8, 16_000, true);
    }
}
