package dev.plesio.server.core.social;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupViewCacheTest implements RuleLog {
    private final List<ClientMessage> sent = new ArrayList<>();
    private final List<String> logged = new ArrayList<>();
    private final Counters counters = new Counters();
    private final GroupViewCache cache =
            new GroupViewCache(new GroupViewCache.State(), 7, (message, nowMs) -> sent.add(message), counters);

    @Test
    void groupPastTheLimitIsShownAndLoggedButNotKept() {
        counters.logTo(this);
        IntStream.rangeClosed(1, 64).forEach(group -> update(group, true));
        update(64, true);
        update(99, false);
        assertThat(logged).isEmpty();

        update(65, true);
        assertThat(sent).hasSize(67);
        assertThat(logged)
                .containsExactly(
                        "The rule for Join: the group Party/65 is not shown again at a login, since the character 7"
                                + " is in 64 groups");

        sent.clear();
        cache.resendAll(0);
        assertThat(sent).hasSize(64).noneMatch(view -> view.sentMs() > 64);
    }

    /** The time of the view tells which group it is of. */
    private void update(int group, boolean member) {
        cache.receive(
                new ActorMessage.GroupUpdate(
                        new ActorAddress.OfGroup("Party", Integer.toString(group)),
                        member,
                        ClientMessage.of(ClientMessage.Kind.OTHER, group),
                        "Join"),
                0);
    }

    @Override
    public void overLimit(String source, String outcome) {
        logged.add(source + ": " + outcome);
    }

    @Override
    public long nanos() {
        return 0;
    }

    @Override
    public void failed(String rule, Throwable problem) {}

    @Override
    public void overran(String rule, long tookMs) {}
}
