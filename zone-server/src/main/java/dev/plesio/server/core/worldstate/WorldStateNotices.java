package dev.plesio.server.core.worldstate;

import com.google.protobuf.Message;
import dev.plesio.protocol.options.Options.Field.Audience;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.FieldVisibility;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.rules.definition.GameDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What one gateway loop's clients are told of the world-wide states: the fields that are seen by all. */
public final class WorldStateNotices {
    /** A change goes to every client, so those within this time are sent as one. */
    private static final long MIN_INTERVAL_MS = 100;

    private final WorldStateReplica replica;
    private final List<String> visibleTypes;
    private final Map<String, Message> seen = new LinkedHashMap<>();
    private final Map<String, ClientMessage> sent = new LinkedHashMap<>();
    private long quietUntilMs;

    public WorldStateNotices(GameDefinition game, WorldStateReplica replica) {
        this.replica = replica;
        this.visibleTypes = game.kinds().worldStates().entrySet().stream()
                .filter(type -> type.getValue().prototype().getDescriptorForType().getFields().stream()
                        .anyMatch(field -> FieldVisibility.of(field) == Audience.ALL))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** For a client that enters the world. */
    public Collection<ClientMessage> latest() {
        return sent.values();
    }

    /** Passes on the notice of each state whose visible fields have changed. */
    public void tick(long nowMs, Consumer<ClientMessage> toAll) {
        if (nowMs < quietUntilMs) {
            return;
        }
        for (String type : visibleTypes) {
            Message state = replica.find(type).orElse(null);
            if (state != null && !state.equals(seen.put(type, state))) {
                ClientMessage notice = noticeOf(type, state, nowMs);
                ClientMessage before = sent.put(type, notice);
                if (before == null || !Arrays.equals(before.frame(), notice.frame())) {
                    quietUntilMs = nowMs + MIN_INTERVAL_MS;
                    toAll.accept(notice);
                }
            }
        }
    }

    private static ClientMessage noticeOf(String type, Message state, long nowMs) {
        Wire.WorldState.Builder visible = Wire.WorldState.newBuilder()
                .setKind(type)
                .setFields(EncodedState.of(0, state).publicView().getFields());
        ClientMessage notice = ClientMessage.of(
                ClientMessage.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setWorldState(visible));
        // A client that resumes is spared older channel messages, but needs this however old it is.
        return new ClientMessage(Long.MAX_VALUE, nowMs, notice.kind(), notice.frame());
    }
}
