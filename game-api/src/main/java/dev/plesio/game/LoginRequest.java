package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A login attempt whose token or guest name has already been checked. */
public interface LoginRequest {
    /** The token's subject, or the guest's name. A guest and a token with the same name are different accounts. */
    String account();

    boolean isGuest();

    /** The token's claims, as strings, numbers, booleans, lists and maps. Empty for a guest. */
    Map<String, Object> claims();

    /** The version that the client reports, or empty. */
    String clientVersion();

    /** The message that the client sent with its login. Empty if it sent none, or if it does not parse as this type. */
    <M extends Message> Optional<M> payload(Class<M> type);

    /** The client's IP address. Behind a trusted proxy, it is the address that the proxy reports. */
    String address();

    /** The names of the account's characters, oldest first. */
    List<String> characters();

    /**
     * Whether the client is resuming an earlier login, after a restart or on a node with a different jar or game
     * settings. The claims are then those of the original token, which may have expired since.
     */
    default boolean isResume() {
        return false;
    }
}
