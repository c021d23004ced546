package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Someone who wants to log in, and whose name or token is valid. */
public interface LoginRequest {
    /** The token's subject, or the guest's name. A guest's account is never that of a token. */
    String account();

    boolean isGuest();

    /** The token's claims, as in its JSON: text, numbers, booleans, lists and maps. A guest has none. */
    Map<String, Object> claims();

    /** What the client says that it is. Empty if it has not said. */
    String clientVersion();

    /** What the client has sent along. Empty if it has sent nothing, or what is not such a message. */
    <M extends Message> Optional<M> payload(Class<M> type);

    /** The client's IP address, also from behind a trusted proxy. */
    String address();

    /** The names of the account's characters, oldest first. */
    List<String> characters();

    /**
     * Whether this login was let in before, and its client now resumes it after a restart or on a node with other
     * rules. The claims are then those of its token, which may have expired since.
     */
    default boolean isResume() {
        return false;
    }
}
