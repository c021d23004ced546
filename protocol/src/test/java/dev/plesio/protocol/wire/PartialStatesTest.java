package dev.plesio.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Any message will do as a state, so these borrow some that have scalars, lists, a map and a oneof. */
class PartialStatesTest {
    @Test
    void changeCarriesOnlyTheFieldsThatDiffer() {
        Wire.Group before = Wire.Group.newBuilder()
                .setKind("party")
                .setName("red")
                .setRemoved(true)
                .addMembers(1)
                .addMembers(2)
                .build();
        Wire.Group after =
                before.toBuilder().clearRemoved().clearMembers().addMembers(2).build();

        Wire.State change = PartialStates.change(whole(1, before), whole(1, after));

        assertThat(change.getFields())
                .isEqualTo(Wire.Group.newBuilder().addMembers(2).build().toByteString());
        assertThat(change.getClearedList()).containsExactly(Wire.Group.REMOVED_FIELD_NUMBER);
    }

    @Test
    void changeOfKindCarriesEverything() {
        Wire.State after = whole(2, Wire.Vector.newBuilder().setX(1).build());

        assertThat(PartialStates.change(after.toBuilder().setKind(1).build(), after))
                .isEqualTo(after);
    }

    @Property(tries = 300, seed = "3")
    void mergedChangeGivesTheBytesOfTheNewState(@ForAll long seed) {
        Random random = new Random(seed);
        int type = random.nextInt(3);
        Wire.State before = whole(1, sample(type, random));
        Wire.State after = whole(1, sample(type, random));

        assertThat(PartialStates.merge(before.getFields(), PartialStates.change(before, after)))
                .isEqualTo(after.getFields());
    }

    @Test
    void bytesThatAreNoFieldsStayUnreadable() {
        Wire.State cutShort = Wire.State.newBuilder()
                .setPartial(true)
                .setFields(ByteString.fromHex("1205ff"))
                .build();

        ByteString merged =
                PartialStates.merge(Wire.Vector.newBuilder().setZ(1).build().toByteString(), cutShort);

        assertThat(Prototypes.parse(Wire.Vector.class, merged)).isEmpty();
    }

    private static Message sample(int type, Random random) {
        if (type == 0) {
            return value(random);
        }
        if (type == 1) {
            Struct.Builder map = Struct.newBuilder();
            random.ints(random.nextInt(3), 0, 3).forEach(key -> map.putFields("k" + key, value(random)));
            return map.build();
        }
        return Wire.Send.newBuilder()
                .setRoute(random.nextInt(2))
                .setTo(random.nextInt(2))
                .setChannel("c".repeat(random.nextInt(2)))
                .addAllReached(random.longs(random.nextInt(3), 0, 2).boxed().toList())
                .addAllAims(random.longs(random.nextInt(3), 0, 2)
                        .mapToObj(id -> Wire.Aim.newBuilder().setId(id).build())
                        .toList())
                .build();
    }

    private static Value value(Random random) {
        return switch (random.nextInt(3)) {
            case 0 -> Value.getDefaultInstance();
            case 1 -> Value.newBuilder().setBoolValue(random.nextBoolean()).build();
            default -> Value.newBuilder().setNumberValue(random.nextInt(2)).build();
        };
    }

    private static Wire.State whole(int kind, Message state) {
        return Wire.State.newBuilder()
                .setKind(kind)
                .setFields(state.toByteString())
                .build();
    }
}
