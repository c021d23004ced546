package dev.plesio.client.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** With {@code -Dplesio.record}, it first writes what the client does into each {@code expect}. */
class ConformanceTest {
    private static final Path FOLDER = Path.of(System.getProperty("plesio.root"), "conformance");
    private static final double TOLERANCE = 1e-5;

    @TestFactory
    List<DynamicTest> clientDoesWhatEachVectorExpects() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(FOLDER)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".json"))
                    .sorted()
                    .toList()) {
                JsonNode vectors = new ObjectMapper().readTree(file.toFile());
                if (Boolean.getBoolean("plesio.record")) {
                    rewrite(file, vectors);
                }
                for (JsonNode vector : vectors) {
                    tests.add(DynamicTest.dynamicTest(vector.get("name").asText(), () -> check(vector)));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void check(JsonNode vector) throws IOException {
        VectorRunner vectorRunner = new VectorRunner(vector);
        JsonNode steps = vector.get("steps");
        for (int i = 0; i < steps.size(); i++) {
            vectorRunner.play(steps.get(i));
            for (var expected : steps.get(i).path("expect").properties()) {
                String where = vector.get("name").asText() + ", step " + i + ": " + expected.getKey();
                assertAlike(vectorRunner.observe(expected.getKey()), expected.getValue(), where);
            }
        }
    }

    private static void assertAlike(JsonNode actual, JsonNode expected, String where) {
        if (actual.isNumber() && expected.isNumber()) {
            assertThat(actual.asDouble()).as(where).isCloseTo(expected.asDouble(), within(TOLERANCE));
        } else if (actual.getNodeType() != expected.getNodeType()
                || actual.size() != expected.size()
                || actual.isValueNode()) {
            assertThat(actual.toString()).as(where).isEqualTo(expected.toString());
        } else if (expected.isArray()) {
            for (int i = 0; i < expected.size(); i++) {
                assertAlike(actual.get(i), expected.get(i), where + "[" + i + "]");
            }
        } else {
            for (var field : expected.properties()) {
                assertAlike(actual.path(field.getKey()), field.getValue(), where + "." + field.getKey());
            }
        }
    }

    /** One step to a line, so that a change reads well as a diff. */
    private static void rewrite(Path file, JsonNode vectors) throws IOException {
        List<String> written = new ArrayList<>();
        for (JsonNode vector : vectors) {
            VectorRunner vectorRunner = new VectorRunner(vector);
            for (JsonNode step : vector.get("steps")) {
                vectorRunner.play(step);
                for (var expected : step.path("expect").properties()) {
                    expected.setValue(vectorRunner.observe(expected.getKey()));
                }
            }
            String head = ((ObjectNode) vector).deepCopy().without("steps").toString();
            written.add(vector.get("steps")
                    .valueStream()
                    .map(JsonNode::toString)
                    .collect(Collectors.joining(
                            ",\n  ", head.substring(0, head.length() - 1) + ",\"steps\":[\n  ", "\n]}")));
        }
        Files.writeString(file, "[\n" + String.join(",\n", written) + "\n]\n");
    }
}
