package dev.plesio.server.admin.routes;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.sample.Samples;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandBodyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'wolves_per_den': '1.000'}          | wolves_per_den must be a whole number from 0 to 4294967295, without points or commas, but is "1.000"
            {'wolvesPerDen': 1.000}              | wolves_per_den must be a whole number
            {'wolves_per_den': -1}               | wolves_per_den must be a whole number from 0
            {'offset': '1,000'}                  | offset must be a whole number from -2147483648
            {'seed': '18446744073709551616'}     | seed must be a whole number from 0 to 18446744073709551615
            {'chance': '0,5'}                    | chance must be a number
            {'hard': 'yes'}                      | hard must be true or false
            {'key': '!'}                         | key must be bytes in base64
            {'loot': 'ALL'}                      | loot must be one of LOOT_RULE_UNSPECIFIED, LOOT_RULE_FREE_FOR_ALL
            {'respawn': '5'}                     | respawn must be the JSON of a google.protobuf.Duration
            {'levels': 1}                        | levels must be a JSON array
            {'levels': [1, 2.000]}               | levels[1] must be a whole number
            {'motto': {'next': 3}}               | motto.next must be a JSON object
            {'chests': [{'coins': 'x'}]}         | chests[0].coins must be a whole number
            {'purses': {'a': {'coins': 5.000}}}  | purses[a].coins must be a whole number
            {'titles': {'x': 'y'}}               | titles (a key) must be a whole number
            """)
    void wrongValueIsRefusedByItsField(String body, String cause) {
        assertThatThrownBy(() -> check(body)).hasMessageStartingWith("the field " + cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'wolves_per_den': 1000.0, 'offset': '-3', 'seed': 18446744073709551615, 'gravity': '1.000'}",
                "{'offset': 1e3, 'chance': 'NaN', 'hard': true, 'key': 'AA==', 'loot': 1, 'respawn': '5s', 'motto': null}",
                "{'levels': [1, '2'], 'chests': [{'coins': 1}], 'purses': {'a': {}}, 'titles': {'1': '1.000'}}"
            })
    void unambiguousValuesPass(String body) {
        assertThatCode(() -> check(body)).doesNotThrowAnyException();
    }

    private static void check(String body) {
        String json = body.replace('\'', '"');
        CommandBody.parse(
                Samples.Tuning.getDefaultInstance(),
                new ApiRequest(HttpMethod.POST, "/", Map.of(), EmptyHttpHeaders.INSTANCE, json, ""));
    }
}
