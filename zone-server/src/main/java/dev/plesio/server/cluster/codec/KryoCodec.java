package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.nio.ByteBuffer;

/**
 * Encodes the messages between nodes, whose types {@link MessageTypes} lists. A record's fields are written without tags,
 * so both nodes must declare it alike. One codec serves one thread.
 */
public final class KryoCodec {
    private final Kryo kryo = new Kryo();
    private final Output output = new Output(4_096, -1);

    public KryoCodec() {
        kryo.setRegistrationRequired(true);
        kryo.setReferences(false);
        MessageTypes.register(kryo);
    }

    public byte[] encode(Object message) {
        return written(message).toBytes();
    }

    public Object decode(byte[] bytes) {
        return kryo.readClassAndObject(new Input(bytes));
    }

    void encode(Object message, ByteBuffer into) {
        into.put(written(message).getBuffer(), 0, output.position());
    }

    private Output written(Object message) {
        output.reset();
        kryo.writeClassAndObject(output, message);
        return output;
    }
}
