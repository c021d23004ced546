package dev.plesio.server.core.session.login;

import java.util.Map;

/** Says who may log in. Any thread may call it. */
public interface Credentials {
    /** Lets in guests, and nobody else. */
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

    /** What a token has turned out to be. */
    sealed interface Finding {}

    /** The claims are as in the token's JSON: text, numbers, booleans, lists and maps. */
    record Valid(String subject, Map<String, Object> claims) implements Finding {}

    /** The cause is for the client, so it holds no secret. */
    record Invalid(String cause) implements Finding {}

    /** The keys cannot be had just now. Trying again may work. */
    record Unverifiable(String cause) implements Finding {}

    boolean admitsGuests();

    /** It may block, to fetch keys. */
    Finding check(String token);
}
