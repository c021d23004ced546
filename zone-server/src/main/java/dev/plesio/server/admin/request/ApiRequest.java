package dev.plesio.server.admin.request;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.plesio.server.core.session.login.Names;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * One HTTP request, copied so that a worker thread can read it. Its accessors validate the input, and throw an {@link
 * ApiException} that says what is wrong.
 *
 * @param source the caller's IP address
 */
public record ApiRequest(
        HttpMethod method,
        String path,
        Map<String, List<String>> parameters,
        HttpHeaders headers,
        String body,
        String source) {
    private static final int MAX_PARAMETER_CHARACTERS = 300;

    /** Numbers keep their spelling, so that 1.000 can be told from 1. */
    private static final ObjectReader AS_SPELT = Json.MAPPER
            .reader()
            .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    public static ApiRequest of(FullHttpRequest request, Channel channel) {
        HttpMethod method = request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method();
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        String source =
                ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress();
        try {
            CharBuffer body =
                    StandardCharsets.UTF_8.newDecoder().decode(request.content().nioBuffer());
            return new ApiRequest(method, uri.rawPath(), uri.parameters(), request.headers(), body.toString(), source);
        } catch (IllegalArgumentException e) {
            throw ApiException.badInput("the query has a wrong escape: " + e.getMessage());
        } catch (CharacterCodingException e) {
            throw ApiException.badInput("the body is not UTF-8");
        }
    }

    /** The id or name in the path, such as {@code 17} in {@code /api/players/17/ledger}. */
    public String subject() {
        return path.split("/", -1)[3];
    }

    public String parameter(String name, String fallback) {
        List<String> values = parameters.getOrDefault(name, List.of(fallback));
        if (values.size() != 1 || !Names.isLine(values.get(0), MAX_PARAMETER_CHARACTERS)) {
            throw ApiException.badInput(name + " must be given once, with up to " + MAX_PARAMETER_CHARACTERS
                    + " characters and no control characters");
        }
        return values.get(0);
    }

    /** Parses the body, which must be a JSON object. */
    public JsonNode json() {
        try {
            JsonNode json = AS_SPELT.readTree(body);
            if (!json.isObject()) {
                throw ApiException.badInput("the body must be a JSON object");
            }
            return json;
        } catch (JsonProcessingException e) {
            throw ApiException.badInput("the body is not JSON: " + e.getOriginalMessage());
        }
    }

    /** Refuses a body that has any key other than these. */
    public void expect(String... keys) {
        json().fieldNames().forEachRemaining(key -> {
            if (!List.of(keys).contains(key)) {
                throw ApiException.badInput(
                        "there is no key \"" + key + "\" here, but only " + String.join(" and ", keys));
            }
        });
    }

    /** A string from the body. It has no control characters, so it is safe to log and to store. */
    public String text(String key, int maxCharacters) {
        JsonNode value = json().path(key);
        if (!value.isTextual() || !Names.isName(value.asText(), maxCharacters)) {
            throw ApiException.badInput(
                    key + " must be a string of 1 to " + maxCharacters + " characters, without control characters");
        }
        return value.asText();
    }

    public static long id(String what, String digits) {
        if (!digits.matches("[0-9]+") || new BigInteger(digits).bitLength() >= Long.SIZE) {
            throw ApiException.badInput(what + " must be an id, which is a decimal number below 2^63");
        }
        return Long.parseLong(digits);
    }
}
