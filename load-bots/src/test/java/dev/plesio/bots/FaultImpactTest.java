package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.chaos.Fault;
import dev.plesio.bots.chaos.FaultPlan;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.impact.NodeSet;
import dev.plesio.bots.impact.Placement;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.bots.probe.InventoryErrors;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which errors a fault excuses, with real bots on a server that has one defect. Node 1 is the victim. */
class FaultImpactTest {
    private static final int BOTS = 4;

    private Rig rig;

    /**
     * A bot's nodes are those of its socket and its player actor. A question mark is an actor that was not seen
     * running.
     */
    @ParameterizedTest(name = "{0}: viewer on {1}, other on {2}, zone on {3}")
    @CsvSource({
        "KILL,      23, 32, 2, false",
        "KILL,      13, 32, 2, true",
        "KILL,      21, 32, 2, true",
        "KILL,      23, 12, 2, true",
        "KILL,      23, 31, 2, true",
        "KILL,      23, 32, 1, true",
        "KILL,      23, 3?, 2, true",
        "PAUSE,     23, 32, 2, false",
        "PAUSE,     11, 11, 1, true",
        "PARTITION, 23, 32, 2, false",
        "PARTITION, 11, 11, 1, false",
        "PARTITION, 11, 11, 3, true",
        "BLIP,      22, 12, 2, true",
        "BLIP,      22, 33, 2, false",
        "LINK,      13, 31, 1, false",
        "LINK,      23, 32, 2, false",
        "LINK,      13, 33, 2, true",
        "RESTART,   33, 33, 3, true",
        "STOP,      11, 2?, 1, false",
        "ROLLING,   11, 2?, 1, false",
        "STORE,     11, 2?, 1, false"
    })
    void wrongViewIsExcusedOnlyIfTheFaultSeparatesThePair(
            Fault fault, String viewer, String other, int zone, boolean excused) throws ClusterException {
        start(crowd(), zone, viewer, other, "11", "11");
        rig.server.probes.serves = player -> player != 1002;
        rig.server.hides = (one, another) -> one == 0 && another == 1;

        JsonNode report = runThrough(scopeOf(fault), 2).json();

        assertThat(report.at("/during_outage/missing").asInt()).isEqualTo(excused ? 1 : 0);
        assertThat(report.get("missing").asInt()).isEqualTo(excused ? 0 : 1);
        assertThat(report.get("failures").toString().contains("missing from a view"))
                .isEqualTo(!excused);
    }

    @Test
    void viewsOfAndByAWaitingBotAreChecked() throws ClusterException {
        start(crowd(), 2, "22", "22", "33", "11");
        rig.server.probes.serves = player -> player != 1002;
        rig.server.hides = (viewer, other) -> viewer == 2 || other == 2;

        Report report = runThrough(scopeOf(Fault.KILL), 3);

        assertThat(report.failures()).containsExactly("bots missing from a view: 4");
        assertThat(report.json().at("/during_outage/missing").asInt()).isEqualTo(2);
        assertThat(report.json().at("/during_outage/pairs_checked").asInt())
                .isPositive()
                .isEqualTo(report.json().at("/during_outage/pairs_excused").asInt());
    }

    @Test
    void viewsOfAndByABotThatHasLostItsSocketAreChecked() {
        rig = new Rig(Worlds.flat(200), crowd().build(), crowd().build().probeRun());
        rig.server.givesTickets = true;
        rig.ramp().server.answers = false;
        rig.server.links.get(2).cut();
        rig.server.hides = (viewer, other) -> viewer == 0 && other == 2;

        assertThat(runThrough(FaultScope.NONE, 1.5).json().get("missing").asInt())
                .isOne();
    }

    @Test
    void excusedViewThatOutlastsTheRecoveryFailsTheRun() throws ClusterException {
        start(crowd(), 1, "11", "11", "11", "11");
        rig.server.hides = (viewer, other) -> viewer == 0 && other == 1;
        assertThat(runThrough(scopeOf(Fault.KILL), 2).failures()).isEmpty();

        assertThat(runThrough(FaultScope.NONE, 2).failures()).containsExactly("bots missing from a view: 1");
        assertThat(rig.context.impact.examples())
                .singleElement()
                .asString()
                .contains("bot 0 (socket on 1, Player on 1, zone on 1) does not see bot 1");
    }

    @ParameterizedTest(name = "{0}, with all on node {1}")
    @CsvSource({"STOP, 1, false", "ROLLING, 1, false", "STORE, 1, false", "KILL, 1, true", "KILL, 2, false"})
    void correctionFailsTheRunUnlessTheFaultSeparatesTheBot(Fault fault, int node, boolean excused)
            throws ClusterException {
        String nodes = "" + node + node;
        start(crowd(), node, nodes, nodes, nodes, nodes);
        MockServer.Judge sound = rig.server.judge;
        rig.server.judge = (last, move, arrivalMs) -> {
            rig.server.judge = sound;
            Motion back = Motion.standing(arrivalMs, Vec3.of(90, 90));
            return new Verdict(new VerifierState(back, 0, 0, last.correction() + 1), Refusal.REFUSAL_TOO_OLD);
        };

        Report report = runThrough(scopeOf(fault), 3);

        assertThat(report.json().get("corrections").asInt()).isOne();
        assertThat(report.failures())
                .isEqualTo(excused ? List.of() : List.of("honest moves corrected: 1 (1 x TOO_OLD)"));
    }

    @ParameterizedTest(name = "logout through node {0}")
    @CsvSource({"1, true", "2, false"})
    void avatarMayOutlastTheRecoveryOnlyIfItsLogoutWentToALostNode(String socket, boolean excused)
            throws ClusterException {
        String nodes = socket + "1";
        start(crowd().churn(Duration.ofSeconds(2)), 2, nodes, nodes, nodes, nodes);
        rig.server.sendsLeaves = false;
        assertThat(runThrough(scopeOf(Fault.KILL), 6).json().get("stale").asInt())
                .isZero();
        CompletableFuture<Void> allBack = rig.context.loginTracker.stopChurn();

        JsonNode report = runThrough(FaultScope.NONE, 6).json();

        assertThat(allBack).isDone();
        assertThat(report.at("/during_outage/stale").asInt()).isPositive();
        assertThat(report.at("/latency_ms/max").asDouble()).isLessThan(1_000);
        assertThat(report.get("stale").asInt() == 0).isEqualTo(excused);
    }

    @ParameterizedTest
    @CsvSource({"RESTART, true", "ROLLING, false"})
    void churnGoesOnWhileNoNodeAnswersWhichOnlyAFaultThatTakesNodesDownExcuses(Fault fault, boolean excused)
            throws ClusterException {
        start(crowd().churn(Duration.ofSeconds(1)), 2, "22", "22", "22", "22");
        rig.run(2).server.listens = false;
        rig.run(8).server.listens = true;
        CompletableFuture<Void> allBack = rig.context.loginTracker.stopChurn();
        assertThat(rig.context.loginTracker.connected()).isZero();

        runThrough(scopeOf(fault), 3);
        List<String> failures = runThrough(FaultScope.NONE, 1).failures();

        assertThat(allBack).isDone();
        assertThat(failures)
                .hasSize(excused ? 0 : 1)
                .allMatch(failure -> failure.startsWith("logins that no node answered"));
    }

    @Test
    void runWhoseBotsNeverSeeEachOtherFails() {
        Plan apart = Plan.builder().count(2).build();
        rig = new Rig(Worlds.flat(4_000), apart, apart.probeRun()).ramp();

        assertThat(runThrough(FaultScope.NONE, 2).failures())
                .singleElement()
                .asString()
                .contains("no view was checked");
    }

    private static Plan.Builder crowd() {
        return Plan.builder().count(BOTS).behaviour(Behaviour.CROWD);
    }

    private void start(Plan.Builder builder, int zoneNode, String... botNodes) {
        Plan plan = builder.build();
        rig = new Rig(Worlds.flat(200), plan, plan.probeRun()).ramp();
        Map<Long, NodeSet> players = new HashMap<>();
        for (int bot = 0; bot < BOTS; bot++) {
            rig.context.impact.of(bot).socketOpened(NodeSet.of(botNodes[bot].charAt(0) - '0'));
            if (botNodes[bot].charAt(1) != '?') {
                players.put(1000L + bot, NodeSet.of(botNodes[bot].charAt(1) - '0'));
            }
        }
        Map<ZoneKey, NodeSet> zones = new HashMap<>();
        for (int zone = 0; zone < 64; zone++) {
            zones.put(new ZoneKey(zone % 8, zone / 8), NodeSet.of(zoneNode));
        }
        rig.context.impact.locate(new Placement(zones, players));
        rig.run(0.1).context.impact.judgeOutsideFault();
    }

    private static FaultScope scopeOf(Fault fault) throws ClusterException {
        return FaultPlan.of(fault, 3, null, null, null, null, null, new SplittableRandom(1))
                .scope();
    }

    private Report runThrough(FaultScope scope, double seconds) {
        rig.run(seconds).context.impact.judge(scope);
        InventoryErrors sound = new InventoryErrors(1, 0, 0, 0, 0);
        return rig.report()
                .with(new ChaosResult(
                        "any", Duration.ZERO, Optional.empty(), rig.context.impact, sound, List.of(), List.of()));
    }
}
