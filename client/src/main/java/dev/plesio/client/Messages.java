package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.session.PendingActions;
import dev.plesio.client.internal.session.StatePrediction;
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
 * Sends and receives the game's own messages. Each type's route (its scope, importance and limits) is declared in the
 * game's {@code .proto}, and the server sends the routes at login. A type that has no handler is skipped, so an older
 * client keeps working with a newer game.
 */
public final class Messages {
    /** Handles the messages of one type. Called from inside {@link Client#update}. */
    @FunctionalInterface
    public interface Handler<M> {
        void handle(M message, Delivery delivery);
    }

    private static final int MAX_AIMS = 8;

    final StatePrediction<State, Action> prediction;

    private final Map<String, Consumer<Delivery>> handlers = new HashMap<>();
    private final List<Consumer<Delivery>> observers = new ArrayList<>();
    private final Map<String, BiFunction<State, Message, State>> effects = new HashMap<>();
    private final Listener listener;
    private final FrameClock time;
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private @Nullable PendingActions<Action> pendingActions;
    private boolean closed;

    Messages(Sync sync, FrameClock time, Listener listener) {
        this.prediction = new StatePrediction<>(sync, State.NONE, this::applyEffect);
        this.listener = listener;
        this.time = time;
    }

    /** Sets the handler of a type, replacing any earlier one. */
    public <M extends Message> void on(Class<M> type, Handler<M> handler) {
        handlers.put(
                Prototypes.nameOf(type),
                delivery -> delivery.message().as(type).ifPresent(message -> handler.handle(message, delivery)));
    }

    /** Adds an observer of every delivered message. It is called before the handler, and also if there is none. */
    public void onDelivered(Consumer<Delivery> observer) {
        observers.add(observer);
    }

    /**
     * Declares what an important message does to the avatar's state, so that {@link Avatar#state} shows the result
     * before the verdict. The effect is replayed whenever the server's state changes, so it must have no side effects.
     */
    public <M extends Message, S extends Message> void predict(
            Class<M> type, Class<S> kind, BiFunction<S, M, S> effect) {
        effects.put(
                Prototypes.nameOf(type),
                (state, message) -> state.as(kind)
                        .map(before -> State.of(effect.apply(before, type.cast(message))))
                        .orElse(state));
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
     * Sends a message to everyone in its route's scope: those in view, the remote list, all players, or only the rules.
     * While the client is interrupted the message is queued, and after a disconnect it is dropped.
     *
     * @throws IllegalArgumentException if the game has no such type for clients to send, or the message is too large
     * @throws IllegalStateException if the player has not entered the world
     */
    public Action send(Message message) {
        return send(message, null, Wire.Send.newBuilder());
    }

    /**
     * Like {@link #send}, for a message that is aimed at entities, such as a shot. It tells the server where this frame
     * draws them, so that the rules can check the shot against what the player saw (lag compensation).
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

    /** Like {@link #send}, for a remote message to one player. */
    public Action sendTo(long player, Message message) {
        if (player == 0) {
            throw new IllegalArgumentException("zero is not a player's id");
        }
        return send(message, Wire.Scope.SCOPE_REMOTE, Wire.Send.newBuilder().setTo(player));
    }

    /** Like {@link #send}, for a global message to a channel that the player is in. */
    public Action sendOn(String channel, Message message) {
        return send(message, Wire.Scope.SCOPE_GLOBAL, Wire.Send.newBuilder().setChannel(channel));
    }

    void setRegistry(MessageRegistry known) {
        registry = known;
    }

    /** Allows sending, once the player has entered the world. */
    void open(PendingActions<Action> pending) {
        pendingActions = pending;
    }

    /** From now on nothing is sent, and the listener is not called. */
    void close() {
        closed = true;
    }

    /** Applies the server's verdict on an action, and tells the listener. */
    void decide(Action action, Wire.Verdict verdict) {
        prediction.remove(action);
        action.decide(verdict, registry, time.worldMs());
        if (!action.isPredicted() && action.status() == Action.Status.ACCEPTED) {
            listener.onActionBegun(action);
        }
        if (!closed) {
            listener.onVerdict(action);
        }
    }

    /** Rolls back actions that will get no verdict, marks them unknown, and returns them. */
    List<Action> giveUp(List<Action> actions) {
        for (Action action : actions) {
            prediction.remove(action);
            action.giveUp();
        }
        return actions;
    }

    void deliver(Wire.Delivery delivery, boolean direct) {
        registry.route(delivery.getRoute()).ifPresent(route -> {
            Playback playback = Playback.of(route, delivery.getTimeMs(), time.worldMs());
            Delivery received = new Delivery(
                    State.of(route, delivery.getPayload()),
                    delivery.getSender(),
                    delivery.getChannel(),
                    route.getImportant(),
                    direct,
                    playback);
            for (int i = 0; i < observers.size(); i++) {
                observers.get(i).accept(received);
            }
            Consumer<Delivery> handler = handlers.get(route.getName());
            if (handler != null) {
                handler.accept(received);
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
        Action action = new Action(route, message, !route.getImportant() || prediction.isOn(), time.worldMs());
        if (closed) {
            if (action.isImportant()) {
                action.giveUp();
            }
            return action;
        }
        if (action.isImportant() && action.isPredicted()) {
            prediction.add(action);
        }
        pendingActions.send(
                action,
                route,
                action.isPredicted(),
                send.setRoute(route.getId()).setPayload(message.toByteString()));
        if (action.isPredicted() && !closed) {
            listener.onActionBegun(action);
        }
        return action;
    }

    private State applyEffect(State state, Action action) {
        BiFunction<State, Message, State> effect = effects.get(action.route.getName());
        return effect == null ? state : effect.apply(state, action.message());
    }
}
