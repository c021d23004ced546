package dev.plesio.server.cluster.codec;

import java.nio.ByteBuffer;
import org.apache.pekko.serialization.ByteBufferSerializer;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Lets Pekko use {@link KryoCodec}. Named in {@code pekko.conf}. */
public final class KryoSerializer extends SerializerWithStringManifest implements ByteBufferSerializer {
    /** Any number above those that Pekko keeps for itself; it must never change. */
    private static final int IDENTIFIER = 7355;

    private static final ThreadLocal<KryoCodec> CODEC = ThreadLocal.withInitial(KryoCodec::new);

    /** The calling thread's codec. */
    public static KryoCodec codec() {
        return CODEC.get();
    }

    @Override
    public int identifier() {
        return IDENTIFIER;
    }

    @Override
    public String manifest(Object message) {
        return "";
    }

    @Override
    public byte[] toBinary(Object message) {
        return CODEC.get().encode(message);
    }

    @Override
    public void toBinary(Object message, ByteBuffer buffer) {
        CODEC.get().encode(message, buffer);
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) {
        return CODEC.get().decode(bytes);
    }

    @Override
    public Object fromBinary(ByteBuffer buffer, String manifest) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return fromBinary(bytes, manifest);
    }
}
