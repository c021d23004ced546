package dev.plesio.server.maps.level;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A glTF 2 file, text or binary: its JSON, and the buffers that this refers to. Each lookup checks what it reads. */
final class GltfFile {
    private static final int MAGIC = 0x46546C67;
    private static final int JSON_CHUNK = 0x4E4F534A;
    private static final int BINARY_CHUNK = 0x004E4942;
    private static final int HEADER_BYTES = 12;
    private static final int CHUNK_HEADER_BYTES = 8;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength((int) LevelLimits.MAX_BYTES)
                            .maxTokenCount(LevelLimits.MAX_JSON_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final Path file;
    private final LevelLimits limits = new LevelLimits();
    private final Map<Integer, ByteBuffer> buffers = new HashMap<>();
    private final boolean binary;
    private final @Nullable ByteBuffer binaryChunk;
    private final JsonNode root;

    GltfFile(Path file) throws IOException {
        this.file = file;
        ByteBuffer bytes = ByteBuffer.wrap(limits.read(file)).order(ByteOrder.LITTLE_ENDIAN);
        this.binary = bytes.limit() >= HEADER_BYTES && bytes.getInt(0) == MAGIC;
        ByteBuffer json = binary ? chunk(bytes, HEADER_BYTES, JSON_CHUNK) : bytes;
        int next = HEADER_BYTES + CHUNK_HEADER_BYTES + json.limit();
        this.binaryChunk = binary && next < bytes.limit() ? chunk(bytes, next, BINARY_CHUNK) : null;
        try {
            this.root = JSON.readTree(json.array(), json.arrayOffset(), json.limit());
        } catch (StreamConstraintsException problem) {
            throw refuse("its JSON has over " + LevelLimits.MAX_JSON_TOKENS
                    + " values, or nests too deeply; join some meshes");
        } catch (JsonProcessingException problem) {
            String line = problem.getLocation() == null
                    ? ""
                    : ", line " + problem.getLocation().getLineNr();
            throw new MapException(
                    file + line, "not a glTF file, or a damaged one: " + problem.getOriginalMessage(), problem);
        }
        if (!root.path("asset").path("version").asText().startsWith("2.")) {
            throw refuse("not a glTF 2 file: its asset.version is not 2.0");
        }
    }

    String format() {
        return binary ? "binary glTF" : "glTF";
    }

    JsonNode root() {
        return root;
    }

    MapException refuse(String problem) {
        return new MapException(file.toString(), problem);
    }

    /** The element of a top-level array, such as "meshes", that an index names. */
    JsonNode element(String array, JsonNode index) {
        return element(root, array, index);
    }

    JsonNode element(JsonNode owner, String array, JsonNode index) {
        JsonNode found = index.isInt() ? owner.path(array).get(index.intValue()) : null;
        if (found == null) {
            throw refuse(
                    "it refers to " + array + "[" + Printable.quote(index.toString()) + "], which it does not have");
        }
        return found;
    }

    /** A count or an offset, which is zero if it is absent. */
    int count(JsonNode owner, String key) {
        JsonNode value = owner.path(key);
        if (!value.isMissingNode() && (!value.isInt() || value.intValue() < 0)) {
            throw refuse("a " + key + " is " + Printable.quote(value.toString()) + ", and not a whole number from 0");
        }
        return value.asInt();
    }

    /** An array of as many numbers as there are defaults. */
    double[] numbers(JsonNode owner, String key, double... defaults) {
        JsonNode array = owner.path(key);
        if (array.isMissingNode()) {
            return defaults;
        }
        double[] numbers = new double[defaults.length];
        Arrays.setAll(numbers, i -> array.path(i).isNumber() ? array.get(i).asDouble() : Double.NaN);
        if (array.size() != numbers.length || !Arrays.stream(numbers).allMatch(Double::isFinite)) {
            throw refuse("a " + key + " is " + Printable.quote(array.toString()) + ", and not " + numbers.length
                    + " numbers");
        }
        return numbers;
    }

    /** The bytes of a buffer view. */
    ByteBuffer bytesOf(JsonNode view) {
        if (view.path("extensions").has("EXT_meshopt_compression")
                || view.path("extensions").has("KHR_meshopt_compression")) {
            throw refuse("its meshes are compressed with meshopt; export it without compression");
        }
        JsonNode declared = element("buffers", view.path("buffer"));
        ByteBuffer buffer = buffers.computeIfAbsent(view.path("buffer").intValue(), unused -> load(declared));
        int offset = count(view, "byteOffset");
        int length = count(view, "byteLength");
        if ((long) offset + length > buffer.limit()) {
            throw refuse("a buffer has " + buffer.limit() + " bytes, and a view needs " + ((long) offset + length)
                    + "; the buffer is cut short, or is from another export");
        }
        return buffer.slice(offset, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer chunk(ByteBuffer bytes, int at, int type) {
        int start = at + CHUNK_HEADER_BYTES;
        if (start > bytes.limit() || bytes.getInt(at) < 0 || bytes.getInt(at) > bytes.limit() - start) {
            throw refuse("this binary glTF file is cut short");
        }
        if (bytes.getInt(at + Integer.BYTES) != type) {
            throw refuse("not a binary glTF 2 file, or a damaged one");
        }
        return bytes.slice(start, bytes.getInt(at));
    }

    private ByteBuffer load(JsonNode buffer) {
        String uri = buffer.path("uri").asText();
        if (uri.isEmpty() && binaryChunk != null) {
            return binaryChunk;
        }
        try {
            if (uri.startsWith("data:")) {
                return ByteBuffer.wrap(Base64.getDecoder().decode(uri.substring(uri.indexOf(',') + 1)));
            }
            String name = URLDecoder.decode(uri.replace("+", "%2B"), StandardCharsets.UTF_8)
                    .replace('\\', '/');
            if (name.isEmpty() || name.startsWith("/") || name.contains(":")) {
                throw refuse("a buffer is at " + Printable.quote(uri) + ", and not in a file beside the level");
            }
            return ByteBuffer.wrap(limits.read(file.resolveSibling(name).normalize()));
        } catch (IllegalArgumentException problem) {
            throw new MapException(file.toString(), "the buffer " + Printable.quote(uri) + " is damaged", problem);
        }
    }
}
