package dev.plesio.server.maps.level;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;

/** An array of numbers or vectors in a glTF buffer. It is checked to lie within its bytes when it is made. */
final class GltfAccessor {
    private static final int BYTE = 5120;
    private static final int UNSIGNED_BYTE = 5121;
    private static final int SHORT = 5122;
    private static final int UNSIGNED_SHORT = 5123;
    private static final int UNSIGNED_INT = 5125;
    private static final int FLOAT = 5126;

    private final ByteBuffer bytes;
    private final int type;
    private final int componentBytes;
    private final int offset;
    private final int stride;
    private final int count;
    private final double scale;

    GltfAccessor(GltfFile file, JsonNode index, int components) {
        JsonNode accessor = file.element("accessors", index);
        if (accessor.has("sparse") || !accessor.has("bufferView")) {
            throw file.refuse(
                    "a mesh that collides is sparse, or is compressed with Draco; export it without compression");
        }
        JsonNode view = file.element("bufferViews", accessor.path("bufferView"));
        this.bytes = file.bytesOf(view);
        this.type = file.count(accessor, "componentType");
        this.componentBytes = switch (type) {
            case BYTE, UNSIGNED_BYTE -> 1;
            case SHORT, UNSIGNED_SHORT -> 2;
            case UNSIGNED_INT, FLOAT -> 4;
            default -> throw file.refuse("accessor " + index + " has the unknown componentType " + type);
        };
        this.offset = file.count(accessor, "byteOffset");
        this.stride = Math.max(file.count(view, "byteStride"), components * componentBytes);
        this.count = file.count(accessor, "count");
        this.scale = scaleOf(accessor);
        if (!accessor.path("type").asText().equals(components == 1 ? "SCALAR" : "VEC" + components)
                || offset + (count - 1L) * stride + (long) components * componentBytes > bytes.limit()) {
            throw file.refuse("accessor " + index + " is of the wrong type, or reaches beyond its buffer view");
        }
    }

    /** What a stored number is multiplied by. Quantized meshes store fractions of their type's largest value. */
    static double scaleOf(JsonNode accessor) {
        if (!accessor.path("normalized").asBoolean()) {
            return 1;
        }
        return switch (accessor.path("componentType").asInt()) {
            case BYTE -> 1.0 / Byte.MAX_VALUE;
            case UNSIGNED_BYTE -> 1.0 / 0xFF;
            case SHORT -> 1.0 / Short.MAX_VALUE;
            case UNSIGNED_SHORT -> 1.0 / 0xFFFF;
            default -> 1;
        };
    }

    int count() {
        return count;
    }

    double get(int element, int component) {
        int at = offset + element * stride + component * componentBytes;
        double stored = switch (type) {
            case BYTE -> bytes.get(at);
            case UNSIGNED_BYTE -> Byte.toUnsignedInt(bytes.get(at));
            case SHORT -> bytes.getShort(at);
            case UNSIGNED_SHORT -> Short.toUnsignedInt(bytes.getShort(at));
            case UNSIGNED_INT -> (double) Integer.toUnsignedLong(bytes.getInt(at));
            default -> bytes.getFloat(at);
        };
        return stored * scale;
    }
}
