package dev.plesio.bots.cheat;

import dev.plesio.bots.cheat.CheatOracle.Claim;
import dev.plesio.bots.cheat.CheatPlanner.Step;
import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;

/** The forged moves of one attempt to cheat, and the server's answer to each. They all echo the same correction. */
final class CheatAttempt {
    private record Forged(long command, Step step, Vec3 position, long sentNs, long answeredNs, Sent sent) {}

    private final List<Forged> moves = new ArrayList<>();
    private final List<Long> answersNs = new ArrayList<>();
    private long refusedCommand = Long.MAX_VALUE;

    /** Records a sent move. The position is the step's, rounded as on the wire. */
    void add(long command, Step step, Vec3 position, long sentNs, long answeredNs, Sent sent) {
        moves.add(new Forged(command, step, position, sentNs, answeredNs, sent));
    }

    void acknowledge(long command, long nowNs) {
        while (!isAnswered() && moves.get(answersNs.size()).command <= command) {
            answersNs.add(nowNs);
        }
    }

    /** Records that this command was refused. The server ignores the later ones. */
    void refuse(long command) {
        refusedCommand = Math.min(refusedCommand, command);
    }

    /** The game has moved the cheater, so the server may ignore the moves that are still unanswered. */
    void overtake(long nextCommand) {
        refuse(isAnswered() ? nextCommand : moves.get(answersNs.size()).command);
    }

    boolean isAnswered() {
        return answersNs.size() == moves.size();
    }

    /** Counts the cheats tried and accepted. A move is a cheat only if every oracle finds it illegal. */
    void judge(List<CheatOracle> oracles, long nowNs, Stats stats) {
        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < moves.size(); i++) {
            Forged move = moves.get(i);
            boolean answered = i < answersNs.size();
            long stampNs = move.sentNs + move.step.leadMs() * 1_000_000;
            claims.add(new Claim(
                    move.position,
                    move.sentNs,
                    Math.min(stampNs, answered ? answersNs.get(i) : nowNs),
                    move.answeredNs));
            // A move without velocity only ends the previous one, which is the one to count.
            if (move.step.velocity().groundLength() > 0
                    && oracles.stream().allMatch(oracle -> oracle.isIllegal(claims))) {
                boolean confirmed = answered && move.command < refusedCommand;
                stats.add(Count.CHEATS_TRIED, 1);
                stats.add(Count.CHEATS_ACCEPTED, confirmed || move.sent.wasPassedOn() ? 1 : 0);
            }
        }
    }
}
