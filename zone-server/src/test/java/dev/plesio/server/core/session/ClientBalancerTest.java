package dev.plesio.server.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.session.ClientBalancer.Gateway;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each node has a balancer, and sees the others' counts a round late. */
class ClientBalancerTest {
    private static final int NOWHERE = -1;

    private int[] players;
    private IntUnaryOperator maxPlayers = node -> 10_000;
    private boolean hasUrls = true;
    private int refusing = NOWHERE;
    private IntUnaryOperator loadBalancer = from -> from;
    private final List<ClientBalancer> balancers = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 49})
    void newNodeGetsThreeQuartersOfItsShareWithinAMinuteAndThenNobodyIsAsked(int oldNodes) {
        start(IntStream.rangeClosed(0, oldNodes)
                .map(node -> node == 0 ? 0 : 600)
                .toArray());
        double share = 600.0 * oldNodes / (oldNodes + 1);

        run(60, NOWHERE);

        assertThat(players[0]).isBetween((int) (0.75 * share), (int) Math.ceil(share));
        assertThat(run(60, NOWHERE)).isZero();
    }

    @Test
    void crowdFollowsItsZoneOnlyUntilThatNodeHasEnough() {
        start(300, 300, 300, 300);

        run(60, 0);

        assertThat(players[0]).isBetween(400, 420);
        assertThat(Arrays.stream(players).min().orElseThrow()).isGreaterThanOrEqualTo(225);
        assertThat(run(60, 0)).isZero();
    }

    @Test
    void sharesFollowTheNodesLimits() {
        maxPlayers = node -> node == 0 ? 1_000 : 9_000;
        start(0, 1_000);

        run(60, NOWHERE);

        assertThat(players[0]).isBetween(75, 100);
    }

    @Test
    void withoutUrlsALoadBalancerFillsTheNewNodeAndNobodyFollows() {
        hasUrls = false;
        int[] turn = {0};
        loadBalancer = from -> turn[0]++ % 3;
        start(0, 300, 300);

        run(120, NOWHERE);

        assertThat(players[0]).isGreaterThanOrEqualTo(150);
        assertThat(run(60, 0)).isZero();
    }

    @Test
    void sheddingIsGivenUpIfTheClientsComeBack() {
        hasUrls = false;
        start(0, 300);

        assertThat(run(600, NOWHERE)).isEqualTo(ClientBalancer.SHED_ON_TRIAL);
    }

    @Test
    void nobodyIsSentToANodeThatDoesNotAccept() {
        refusing = 0;
        start(0, 300);

        assertThat(run(10, 0)).isZero();
    }

    @Test
    void handfulOfClientsStays() {
        start(0, 15);

        assertThat(run(10, 0)).isZero();
    }

    private void start(int... initial) {
        players = initial;
        IntStream.range(0, initial.length)
                .forEach(node -> balancers.add(new ClientBalancer(node, zone -> OptionalLong.empty())));
    }

    /** Returns how many clients were asked. Every client's zone is on one node, or else on its own. */
    private int run(int rounds, int zoneNode) {
        int asked = 0;
        int[] reported = players.clone();
        for (int round = 0; round < rounds; round++) {
            int[] next = players.clone();
            for (int node = 0; node < players.length; node++) {
                Map<Long, Gateway> gateways = new HashMap<>();
                for (int other = 0; other < players.length; other++) {
                    int count = other == node ? next[other] : reported[other];
                    gateways.put(
                            (long) other,
                            new Gateway(
                                    hasUrls ? "" + other : "", count, maxPlayers.applyAsInt(other), other != refusing));
                }
                balancers.get(node).beginRound(gateways);
                asked += askAll(node, balancer -> balancer.follow(zoneNode).or(() -> balancer.shed(zoneNode)));
            }
            reported = next;
        }
        return asked;
    }

    private int askAll(int node, Function<ClientBalancer, Optional<Wire.Relocate>> request) {
        for (int asked = 0; ; asked++) {
            Optional<Wire.Relocate> relocate = request.apply(balancers.get(node));
            if (relocate.isEmpty()) {
                return asked;
            }
            players[node]--;
            players[hasUrls ? Integer.parseInt(relocate.get().getUrls(0)) : loadBalancer.applyAsInt(node)]++;
        }
    }
}
