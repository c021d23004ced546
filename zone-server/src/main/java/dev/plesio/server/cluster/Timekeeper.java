package dev.plesio.server.cluster;

import dev.plesio.protocol.clock.ClockEstimator;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this node's world clock with that of the cluster's oldest node. When that one leaves, the next oldest carries
 * on from its own estimate. A new node also asks each older one for its terms, since nodes may differ in the
 * game's version, and fitting one of them does not mean fitting all.
 */
final class Timekeeper extends AbstractBehavior<Timekeeper.Message> {
    static final String NAME = "timekeeper";

    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int SAMPLES_TO_SYNC = 8;

    sealed interface Message {}

    record Question(long node, long sentMs, boolean wantsTerms) implements Message {}

    record Answer(
            long node, long sentMs, long worldMs, @Nullable Terms terms) implements Message {}

    private enum Ask implements Message, NoSerializationVerificationNeeded {
        NOW
    }

    private final WorldClock clock;
    private final Terms terms;
    private final CompletableFuture<Optional<String>> misfit;
    private final Cluster cluster;
    private final Peers<Message> peers;
    private final ClockEstimator estimator = new ClockEstimator();
    private final Set<Long> fitting = new HashSet<>();
    private int samples;
    private boolean synced;

    private Timekeeper(
            ActorContext<Message> context, WorldClock clock, Terms terms, CompletableFuture<Optional<String>> misfit) {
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
    static Behavior<Message> create(WorldClock clock, Terms terms, CompletableFuture<Optional<String>> misfit) {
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
        List<Long> elders = elders();
        if (elders.isEmpty()) {
            synced = true;
            misfit.complete(Optional.empty());
        }
        for (long elder : elders) {
            boolean wantsTerms = !synced && !fitting.contains(elder);
            if (wantsTerms || elder == elders.get(0)) {
                peers.tell(elder, new Question(self.uniqueAddress().longUid(), clock.localMs(), wantsTerms));
            }
        }
        return this;
    }

    /** The nodes that are up and older than this one, the oldest first. */
    private List<Long> elders() {
        return StreamSupport.stream(cluster.state().getMembers().spliterator(), false)
                .filter(member -> member.status().equals(MemberStatus.up()) && member.isOlderThan(cluster.selfMember()))
                .sorted(Member.ageOrdering())
                .map(member -> member.uniqueAddress().longUid())
                .toList();
    }

    private Behavior<Message> answer(Question question) {
        if (synced) {
            long self = cluster.selfMember().uniqueAddress().longUid();
            peers.tell(
                    question.node,
                    new Answer(self, question.sentMs, clock.getAsLong(), question.wantsTerms ? terms : null));
        }
        return this;
    }

    private Behavior<Message> learn(Answer answer) {
        if (!synced && answer.terms != null) {
            Optional<String> difference = terms.difference(answer.terms);
            if (difference.isPresent()) {
                misfit.complete(difference);
                return this;
            }
            fitting.add(answer.node);
        }
        List<Long> elders = elders();
        if (elders.isEmpty() || answer.node != elders.get(0)) {
            return this;
        }
        long localMs = clock.localMs();
        estimator.sample(answer.sentMs, answer.worldMs, localMs);
        if (synced) {
            clock.setOffset(estimator.offsetAt(localMs));
        } else if (++samples < SAMPLES_TO_SYNC) {
            return ask();
        } else if (fitting.containsAll(elders)) {
            estimator.adopt();
            clock.setOffset(estimator.offsetAt(localMs));
            synced = true;
            misfit.complete(Optional.empty());
        }
        return this;
    }
}
