package dev.plesio.protocol.message;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import org.junit.jupiter.api.Test;

class HoldingsTest {
    private static final Wire.Vector GEM = Wire.Vector.newBuilder().setX(3).build();
    private static final Wire.Patch DEED = Wire.Patch.newBuilder().setWidth(2).build();

    @Test
    void stacksAreCountedAndItemsFoundByIdOrType() {
        Holdings held = Holdings.of(Wire.Holdings.newBuilder()
                .addStacks(stack("gold", 5))
                .addItems(item(9, GEM))
                .addItems(item(4, DEED))
                .build());

        assertThat(held.count("gold")).isEqualTo(5);
        assertThat(held.count("wood")).isZero();
        assertThat(held.items(Wire.Patch.class)).extracting(Item::id).containsExactly(4L);
        assertThat(held.item(9).orElseThrow().as(Wire.Vector.class)).contains(GEM);
        assertThat(held.item(9).orElseThrow().as(Wire.Patch.class)).isEmpty();
        assertThat(held.item(5)).isEmpty();
    }

    @Test
    void orderAndEmptyStacksMakeNoDifference() {
        Wire.Holdings.Builder one = Wire.Holdings.newBuilder()
                .addStacks(stack("gold", 5))
                .addItems(item(9, GEM))
                .addItems(item(4, DEED));
        Wire.Holdings.Builder other = Wire.Holdings.newBuilder()
                .addStacks(stack("wood", 0))
                .addStacks(stack("gold", 5))
                .addItems(item(4, DEED));

        assertThat(Holdings.of(other.build())).isNotEqualTo(Holdings.of(one.build()));
        assertThat(Holdings.of(other.addItems(item(9, GEM)).build())).isEqualTo(Holdings.of(one.build()));
        assertThat(Holdings.of(Wire.Holdings.getDefaultInstance())).isEqualTo(Holdings.NONE);
    }

    private static Wire.Holdings.Stack.Builder stack(String name, long count) {
        return Wire.Holdings.Stack.newBuilder().setName(name).setCount(count);
    }

    private static Wire.Holdings.Item.Builder item(long id, Message data) {
        return Wire.Holdings.Item.newBuilder()
                .setId(id)
                .setType(data.getDescriptorForType().getFullName())
                .setData(data.toByteString());
    }
}
