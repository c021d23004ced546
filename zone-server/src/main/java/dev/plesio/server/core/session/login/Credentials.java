package dev.plesio.server.core.session.login;

import java.util.Map;

/** Validates login tokens, and says whether guests may log in. Thread-safe. */
public interface Credentials {
    /** Admits guests, and rejects every token. */
    Credentials GUESTS_ONLY = new Credentials() {
        @Override
        public boolean admitsGuests() {
            return true;
        }

        @Override
        public Finding check(String token) {
            return new Invalid("this server takes no tokens");
        }
    };

    /** The result of checking a token. */
    sealed interface Finding {}

    /** A valid token. The claims have JSON's types: text, numbers, booleans, lists and maps. */
    record Valid(String subject, Map<String, Object> claims) implements Finding {}

    /** An invalid token. The cause is sent to the client, so it must contain no secret. */
    record Invalid(String cause) implements Finding {}

    /** The signing keys are unavailable at the moment. A retry may succeed. */
    record Unverifiable(String cause) implements Finding {}

    boolean admitsGuests();

    /** Checks a token. May block to fetch keys. */
    Finding check(String token);
}
