package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.plesio.server.core.entity.CachedMessage;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a value, or null, of one declared type. Only where that leaves the class open is Kryo asked to name it. */
interface ValueCodec {
    void write(Kryo kryo, Output output, @Nullable Object value);

    @Nullable
    Object read(Kryo kryo, Input input);

    /** One codec serves any number of threads. */
    static ValueCodec of(Type declared, Map<Type, Type> arguments, Map<Class<?>, Object> defaults) {
        if (arguments.containsKey(declared)) {
            return of(arguments.get(declared), Map.of(), defaults);
        }
        if (declared instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            Type first = generic.getActualTypeArguments()[0];
            if (raw == List.class) {
                return new OfList(of(first, arguments, defaults));
            }
            // As in Update<Ghost>, whose changes then need no class id each.
            return raw.isRecord()
                    ? RecordCodec.of(raw, Map.of(raw.getTypeParameters()[0], first), defaults)
                    : new OfAny();
        }
        if (declared instanceof Class<?> type && type.isRecord()) {
            return RecordCodec.of(type, Map.of(), defaults);
        }
        if (declared instanceof Class<?> type && type.isEnum()) {
            return new OfEnum(List.of(type.getEnumConstants()));
        }
        if (declared == CachedMessage.class) {
            return new OfCachedMessage(new OfBytes());
        }
        return declared == byte[].class ? new OfBytes() : declared == String.class ? new OfString() : new OfAny();
    }

    /** Here and below, a length or an ordinal is written plus one, and zero is null. */
    record OfList(ValueCodec element) implements ValueCodec {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            List<?> list = (List<?>) value;
            output.writeVarInt(list == null ? 0 : list.size() + 1, true);
            for (int i = 0; list != null && i < list.size(); i++) {
                element.write(kryo, output, list.get(i));
            }
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            int size = input.readVarInt(true) - 1;
            if (size <= 0) {
                return size == 0 ? List.of() : null;
            }
            Object[] elements = new Object[size];
            for (int i = 0; i < size; i++) {
                elements[i] = Objects.requireNonNull(element.read(kryo, input));
            }
            return List.of(elements);
        }
    }

    record OfEnum(List<?> constants) implements ValueCodec {
        @Override
        @SuppressWarnings("EnumOrdinal") // As Kryo does: constants are only ever appended.
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            output.writeVarInt(value == null ? 0 : ((Enum<?>) value).ordinal() + 1, true);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            int ordinal = input.readVarInt(true) - 1;
            return ordinal < 0 ? null : constants.get(ordinal);
        }
    }

    record OfBytes() implements ValueCodec {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            byte[] bytes = (byte[]) value;
            output.writeVarInt(bytes == null ? 0 : bytes.length + 1, true);
            if (bytes != null) {
                output.writeBytes(bytes);
            }
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            int length = input.readVarInt(true) - 1;
            return length < 0 ? null : input.readBytes(length);
        }
    }

    record OfCachedMessage(OfBytes bytes) implements ValueCodec {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            bytes.write(kryo, output, value == null ? null : ((CachedMessage) value).bytes());
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            return bytes.read(kryo, input) instanceof byte[] read ? new CachedMessage(read) : null;
        }
    }

    record OfString() implements ValueCodec {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            output.writeString((String) value);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            return input.readString();
        }
    }

    record OfAny() implements ValueCodec {
        @Override
        public void write(Kryo kryo, Output output, @Nullable Object value) {
            kryo.writeClassAndObject(output, value);
        }

        @Override
        public @Nullable Object read(Kryo kryo, Input input) {
            return kryo.readClassAndObject(input);
        }
    }
}
