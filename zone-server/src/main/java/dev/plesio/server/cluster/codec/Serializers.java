package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.DefaultArraySerializers.ByteArraySerializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.EnumSerializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.StringSerializer;
import dev.plesio.server.core.entity.CachedMessage;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the serializer of a record's component, once, from its declared type. Only where that leaves the class open
 * is Kryo asked to name it. Each serializer accepts null, and serves any number of threads.
 */
final class Serializers {
    private static final Serializer<byte[]> BYTES = new ByteArraySerializer();

    private static final Map<Type, Serializer<?>> BY_TYPE = Map.of(
            byte[].class, BYTES, String.class, new StringSerializer(), CachedMessage.class, new OfCachedMessage());

    private Serializers() {}

    /** @param arguments what the type variables in the declared type stand for */
    @SuppressWarnings("unchecked") // It is given only values of the declared type.
    static Serializer<Object> of(Type declared, Map<Type, Type> arguments) {
        return (Serializer<Object>) choose(arguments.getOrDefault(declared, declared), arguments);
    }

    private static Serializer<?> choose(Type declared, Map<Type, Type> arguments) {
        if (declared instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            Type first = generic.getActualTypeArguments()[0];
            if (raw == List.class) {
                return new OfList(of(first, arguments));
            } else if (raw.isRecord()) {
                // As in Update<Ghost>, whose changes then need no class id each.
                return new RecordCodec(raw, Map.of(raw.getTypeParameters()[0], first));
            }
        } else if (declared instanceof Class<?> type && type.isRecord()) {
            return new RecordCodec(type, Map.of());
        } else if (declared instanceof Class<?> type && type.isEnum()) {
            return new EnumSerializer(type.asSubclass(Enum.class));
        }
        return BY_TYPE.getOrDefault(declared, new OfAny());
    }

    /** The size is written plus one, and zero is null. */
    private static final class OfList extends Serializer<List<?>> {
        private final Serializer<Object> element;

        OfList(Serializer<Object> element) {
            this.element = element;
        }

        @Override
        public void write(Kryo kryo, Output output, @Nullable List<?> list) {
            output.writeVarInt(list == null ? 0 : list.size() + 1, true);
            for (int i = 0; list != null && i < list.size(); i++) {
                element.write(kryo, output, list.get(i));
            }
        }

        @Override
        public @Nullable List<?> read(Kryo kryo, Input input, Class<? extends List<?>> type) {
            int size = input.readVarInt(true) - 1;
            if (size <= 0) {
                return size == 0 ? List.of() : null;
            }
            Object[] elements = new Object[size];
            for (int i = 0; i < size; i++) {
                elements[i] = element.read(kryo, input, Object.class);
            }
            return List.of(elements);
        }
    }

    private static final class OfCachedMessage extends Serializer<CachedMessage> {
        @Override
        public void write(Kryo kryo, Output output, @Nullable CachedMessage message) {
            BYTES.write(kryo, output, message == null ? null : message.bytes());
        }

        @Override
        public @Nullable CachedMessage read(Kryo kryo, Input input, Class<? extends CachedMessage> type) {
            byte[] bytes = BYTES.read(kryo, input, byte[].class);
            return bytes == null ? null : new CachedMessage(bytes);
        }
    }

    private static final class OfAny extends Serializer<Object> {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            kryo.writeClassAndObject(output, value);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input, Class<?> type) {
            return kryo.readClassAndObject(input);
        }
    }
}
