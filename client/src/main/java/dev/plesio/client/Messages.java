package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The game's own messages, both ways. How each travels is declared in the game's {@code .proto}, and the server tells
 * the client. A type that has no handler here is skipped, so an older client goes on working with a newer game.
 */
public final class Messages {
    /** Takes the messages of one type. Called from inside {@link Client#update}. */
    @FunctionalInterface
    public interface Handler<M> {
        void handle(M message, Delivery delivery);
    }

    private static final int MAX_AIMS = 8;

    private final Map<String, Consumer<Delivery>> handlers = new HashMap<>();
    private final List<Consumer<Delivery>> watchers = new ArrayList<>();
    private final StatePrediction prediction;
    private final FrameClock time;
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private @Nullable PendingActions pendingActions;

    Messages(StatePrediction prediction, FrameClock time) {
        this.prediction = prediction;
        this.time = time;
    }

    /** Sets the one handler of a type. */
    public <M extends Message> void on(Class<M> type, Handler<M> handler) {
        handlers.put(
                Prototypes.nameOf(type),
                delivery -> delivery.message().as(type).ifPresent(message -> handler.handle(message, delivery)));
    }

    /** Adds a watcher, which is told of every message that comes, before its handler and even without one. */
    public void onDelivered(Consumer<Delivery> watcher) {
        watchers.add(watcher);
    }

    /**
     * Says what an important message does to the avatar's state, so that {@link Avatar#state} shows it before the
     * verdict. The effect is played again whenever the server's state changes, so it must do nothing else.
     */
    public <M extends Message, S extends Message> void predict(
            Class<M> type, Class<S> kind, BiFunction<S, M, S> effect) {
        prediction.learn(type, kind, effect);
    }

    /** Whether the server's game has this type. False until the world is known. */
    public boolean has(Class<? extends Message> type) {
        return registry.route(Prototypes.nameOf(type)).isPresent();
    }

    /** Whether an important message that is sent now would begin before its verdict. */
    public boolean isPredicting() {
        return prediction.isOn();
    }

    /**
     * Sends a message to the whole list that its route names: those in view, the remote list, everyone, or only the
     * rules. While the client is interrupted it waits to be sent, and after a disconnect it goes nowhere.
     *
     * @throws IllegalArgumentException if the game has no such type for clients to send, or it is over its size
     * @throws IllegalStateException if the player has not entered the world
     */
    public Action send(Message message) {
        return send(message, null, Wire.Send.newBuilder());
    }

    /**
     * The same, for a message that is aimed at entities, such as a shot. It tells the server where this frame draws them,
     * so that the rules can judge it by the player's own picture.
     *
     * @throws IllegalArgumentException also if there are more than eight targets
     */
    public Action sendAimed(Message message, Replica... targets) {
        if (targets.length > MAX_AIMS) {
            throw new IllegalArgumentException(
                    "a message is aimed at " + MAX_AIMS + " entities at most, not " + targets.length);
        }
        Wire.Send.Builder send = Wire.Send.newBuilder();
        for (Replica target : targets) {
            send.addAims(
                    Wire.Aim.newBuilder().setId(target.id()).setPosition(MotionCodec.writePosition(target.position())));
        }
        return send(message, null, send);
    }

    /** As {@link #send}, for a remote message to one player. */
    public Action sendTo(long player, Message message) {
        if (player == 0) {
            throw new IllegalArgumentException("zero is not a player's id");
        }
        return send(message, Wire.Scope.SCOPE_REMOTE, Wire.Send.newBuilder().setTo(player));
    }

    /** The same, for a global message to a channel that the player is in. */
    public Action sendOn(String channel, Message message) {
        return send(message, Wire.Scope.SCOPE_GLOBAL, Wire.Send.newBuilder().setChannel(channel));
    }

    void learn(MessageRegistry known) {
        registry = known;
    }

    void open(PendingActions way) {
        pendingActions = way;
    }

    void deliver(Wire.Delivery delivery, boolean direct) {
        registry.route(delivery.getRoute()).ifPresent(route -> {
            Playback playback = Playback.of(route, delivery.getTimeMs(), time.worldMs());
            Delivery how = new Delivery(
                    State.of(route, delivery.getPayload()),
                    delivery.getSender(),
                    delivery.getChannel(),
                    route.getImportant(),
                    direct,
                    playback);
            for (int i = 0; i < watchers.size(); i++) {
                watchers.get(i).accept(how);
            }
            Consumer<Delivery> handler = handlers.get(route.getName());
            if (handler != null) {
                handler.accept(how);
            }
        });
    }

    private Action send(Message message, Wire.@Nullable Scope scope, Wire.Send.Builder send) {
        if (pendingActions == null) {
            throw new IllegalStateException("a message can be sent only once the player has entered the world");
        }
        String name = message.getDescriptorForType().getFullName();
        Wire.Route route = registry.route(name)
                .filter(Wire.Route::getFromClient)
                .orElseThrow(
                        () -> new IllegalArgumentException("the server's game takes no " + name + " from clients"));
        if (scope != null && route.getScope() != scope) {
            throw new IllegalArgumentException(name + " has " + route.getScope() + ", but this address needs " + scope);
        }
        if (message.getSerializedSize() > route.getMaxBytes()) {
            throw new IllegalArgumentException("this " + name + " has " + message.getSerializedSize()
                    + " bytes, and its route allows " + route.getMaxBytes());
        }
        return pendingActions.send(route, message, send.setRoute(route.getId()).setPayload(message.toByteString()));
    }
}
