package dev.plesio.server.cluster;

import dev.plesio.protocol.clock.ClockEstimator;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Keeps this node's world clock with that of the cluster's oldest node. When that one leaves, the next oldest carries
 * on from its own estimate. The first answers also bring the cluster's terms, which a new node must share.
 */
final class Timekeeper extends AbstractBehavior<Timekeeper.Message> {
    static final String NAME = "timekeeper";

    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int SAMPLES_TO_SYNC = 8;

    sealed interface Message {}

    record Question(long node, long sentMs, boolean wantsTerms) implements Message {}

    record Answer(long sentMs, long worldMs, List<String> terms) implements Message {}

    private enum Ask implements Message, NoSerializationVerificationNeeded {
        NOW
    }

    private final WorldClock clock;
    private final List<String> terms;
    private final CompletableFuture<Optional<String>> misfit;
    private final Cluster cluster;
    private final Peers<Message> peers;
    private final ClockEstimator estimator = new ClockEstimator();
    private int samples;
    private boolean synced;

    private Timekeeper(
            ActorContext<Message> context,
            WorldClock clock,
            List<String> terms,
            CompletableFuture<Optional<String>> misfit) {
        super(context);
        this.clock = clock;
        this.terms = terms;
        this.misfit = misfit;
        this.cluster = Cluster.get(context.getSystem());
        this.peers = new Peers<>(context.getSystem(), NAME);
    }

    /**
     * Makes the actor.
     *
     * @param misfit completed once the clock is set, with nothing; or with why this node does not fit the cluster
     */
    static Behavior<Message> create(WorldClock clock, List<String> terms, CompletableFuture<Optional<String>> misfit) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(Ask.NOW, INTERVAL);
            return new Timekeeper(context, clock, terms, misfit);
        }));
    }

    @Override
    public Receive<Message> createReceive() {
        return newReceiveBuilder()
                .onMessageEquals(Ask.NOW, this::ask)
                .onMessage(Question.class, this::answer)
                .onMessage(Answer.class, this::learn)
                .build();
    }

    private Behavior<Message> ask() {
        Member self = cluster.selfMember();
        if (!self.status().equals(MemberStatus.up())) {
            return this;
        }
        Member oldest = self;
        for (Member member : cluster.state().getMembers()) {
            if (member.status().equals(MemberStatus.up()) && member.isOlderThan(oldest)) {
                oldest = member;
            }
        }
        if (oldest.equals(self)) {
            synced = true;
            misfit.complete(Optional.empty());
        } else {
            peers.tell(
                    oldest.uniqueAddress().longUid(),
                    new Question(self.uniqueAddress().longUid(), clock.localMs(), !synced));
        }
        return this;
    }

    private Behavior<Message> answer(Question question) {
        if (synced) {
            peers.tell(
                    question.node,
                    new Answer(question.sentMs, clock.getAsLong(), question.wantsTerms ? terms : List.of()));
        }
        return this;
    }

    private Behavior<Message> learn(Answer answer) {
        long localMs = clock.localMs();
        estimator.sample(answer.sentMs, answer.worldMs, localMs);
        if (synced) {
            clock.setOffset(estimator.offsetAt(localMs));
            return this;
        }
        Optional<String> difference = Terms.difference(terms, answer.terms);
        if (difference.isEmpty() && ++samples < SAMPLES_TO_SYNC) {
            return ask();
        }
        estimator.adopt();
        clock.setOffset(estimator.offsetAt(localMs));
        synced = difference.isEmpty();
        misfit.complete(difference);
        return this;
    }
}
