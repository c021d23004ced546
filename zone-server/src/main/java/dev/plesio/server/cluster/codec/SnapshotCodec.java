package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.recovery.StateCodec;
import java.util.List;
import java.util.stream.Stream;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Encodes checkpoints. Kryo writes every field that is not {@code transient}, so none can be
 * forgotten. Safe for any thread.
 */
public final class SnapshotCodec implements StateCodec {
    /** What a state can hold beyond the JDK's types and those of messages. A type's id is its index here. */
    static final List<Class<?>> TYPES = ReachableTypes.from(
            Stream.concat(ActorFactory.STATES.stream(), ActorFactory.CHECKPOINTS.stream())
                    .toList(),
            MessageTypes.ALL::contains);

    private static final int FIRST_ID = 1_000;

    private static final ThreadLocal<Kryo> KRYO = ThreadLocal.withInitial(SnapshotCodec::newKryo);

    @Override
    public byte[] encode(Object state) {
        Output output = new Output(1_024, -1);
        KRYO.get().writeClassAndObject(output, state);
        return output.toBytes();
    }

    @Override
    public Object decode(byte[] bytes) {
        return KRYO.get().readClassAndObject(new Input(bytes));
    }

    private static Kryo newKryo() {
        Kryo kryo = new Kryo();
        // The JDK's collections are written by name. Only the cluster's own nodes write snapshots.
        kryo.setRegistrationRequired(false);
        // Two parts that share one mutable object still share it afterwards.
        kryo.setReferences(true);
        // Kryo would take every map to have two type arguments, and fastutil's have one.
        kryo.setOptimizedGenerics(false);
        kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
        kryo.addDefaultSerializer(Message.class, new ProtobufSerializer());
        MessageTypes.register(kryo);
        for (int i = 0; i < TYPES.size(); i++) {
            kryo.register(TYPES.get(i), FIRST_ID + i);
        }
        return kryo;
    }

    private static final class ProtobufSerializer extends Serializer<Message> {
        @Override
        public void write(Kryo kryo, Output output, Message message) {
            output.writeVarInt(message.getSerializedSize(), true);
            output.writeBytes(message.toByteArray());
        }

        @Override
        public Message read(Kryo kryo, Input input, Class<? extends Message> type) {
            try {
                return Prototypes.of(type).getParserForType().parseFrom(input.readBytes(input.readVarInt(true)));
            } catch (InvalidProtocolBufferException e) {
                throw new KryoException(e);
            }
        }
    }
}
