package dev.plesio.bots.mock;

import com.google.protobuf.BoolValue;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;

/** The game of a {@link MockServer}: one minor message, and an important one that says whether to accept it. */
public final class MockGame {
    public static final Message WAVE = Empty.getDefaultInstance();
    public static final Message HIT = BoolValue.of(true);
    public static final Message MISS = BoolValue.of(false);
    static final List<Wire.Route> ROUTES = List.of(route(1, WAVE, false), route(2, HIT, true));

    private MockGame() {}

    static boolean isImportant(Wire.Send send) {
        return ROUTES.get(send.getRoute() - 1).getImportant();
    }

    static Refusal judge(Wire.Send send) {
        return isImportant(send) && send.getPayload().equals(MISS.toByteString())
                ? Refusal.REFUSAL_OUT_OF_RANGE
                : Refusal.REFUSAL_UNSPECIFIED;
    }

    private static Wire.Route route(int id, Message example, boolean important) {
        return Wire.Route.newBuilder()
                .setId(id)
                .setName(example.getDescriptorForType().getFullName())
                .setScope(Wire.Scope.SCOPE_LOCAL)
                .setImportant(important)
                .setFromClient(true)
                .setMaxBytes(16)
                .build();
    }
}
