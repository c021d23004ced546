package dev.plesio.testkit.sim;

import dev.plesio.server.core.session.login.Credentials;
import java.util.HashMap;
import java.util.Map;

/** A fake account service. It admits guests, and the tokens that it has issued. */
public final class FakeAuth implements Credentials {
    private final Map<String, Valid> issued = new HashMap<>();

    String issue(String account, Map<String, Object> claims) {
        String token = "token-" + issued.size();
        issued.put(token, new Valid(account, Map.copyOf(claims)));
        return token;
    }

    @Override
    public boolean admitsGuests() {
        return true;
    }

    @Override
    public Finding check(String token) {
        Valid valid = issued.get(token);
        return valid != null ? valid : new Invalid("this world has not issued that token");
    }
}
