package dev.plesio.server.cluster;

import java.util.function.Consumer;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** An actor that passes each message to a function. If that throws, Pekko logs it, and the next message follows. */
public final class CallbackActor extends UntypedAbstractActor {
    private final Consumer<Object> callback;

    private CallbackActor(Consumer<Object> callback) {
        this.callback = callback;
    }

    public static Props props(Consumer<Object> callback) {
        return Props.create(CallbackActor.class, () -> new CallbackActor(callback));
    }

    @Override
    public void onReceive(Object message) {
        callback.accept(message);
    }
}
