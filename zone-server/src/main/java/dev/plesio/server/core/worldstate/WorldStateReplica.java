package dev.plesio.server.core.worldstate;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.rules.definition.GameDefinition;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One node's copy of every world-wide state, which all its rules read without waiting. Thread-safe. */
public final class WorldStateReplica {
    private final Map<String, WorldRules> declared;

    /** By type. The copy of a state whose save cannot be loaded is empty. */
    private final Map<String, Optional<Message>> copies = new ConcurrentHashMap<>();

    private volatile boolean complete;

    public WorldStateReplica(GameDefinition game) {
        this.declared = game.kinds().worldStates();
        this.complete = declared.isEmpty();
    }

    /** Whether the node has heard from every state's owner. Until then, its zones and groups run no rule. */
    public boolean isComplete() {
        return complete;
    }

    /** For a rule. Throws instead of giving a state that the world has never had. */
    public <S extends Message> S get(Class<S> type) {
        String name = Prototypes.nameOf(type);
        if (!declared.containsKey(name)) {
            throw new IllegalArgumentException(name + " was not declared with Rules.worldState");
        }
        return type.cast(find(name)
                .orElseThrow(() -> new IllegalStateException("the world-wide " + name + " has not been loaded")));
    }

    public Optional<Message> find(String type) {
        return copies.getOrDefault(type, Optional.empty());
    }

    /** Takes a state from its owner, or null if that cannot load its save. For one thread only. */
    void put(String type, @Nullable EncodedMessage state) {
        Message prototype = Objects.requireNonNull(declared.get(type)).prototype();
        copies.put(
                type,
                Optional.ofNullable(state)
                        .flatMap(
                                known -> Prototypes.parse(prototype.getClass(), ByteString.copyFrom(known.encoded()))));
        complete = copies.size() == declared.size();
    }
}
