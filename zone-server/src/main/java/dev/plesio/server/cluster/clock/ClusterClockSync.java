package dev.plesio.server.cluster.clock;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.cluster.transport.NodeActorRefs;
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
public final class ClusterClockSync extends AbstractBehavior<ClusterClockSync.Message> {
    public static final String NAME = "timekeeper";

    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int SAMPLES_TO_SYNC = 8;

    public sealed interface Message {}

    public record Question(long node, long sentMs, boolean wantsTerms) implements Message {}

    public record Answer(
            long node, long sentMs, long worldMs, @Nullable ClusterFingerprint fingerprint) implements Message {}

    private enum Ask implements Message, NoSerializationVerificationNeeded {
        NOW
    }

    private final WorldClock clock;
    private final ClusterFingerprint fingerprint;
    private final CompletableFuture<Optional<String>> misfit;
    private final Cluster cluster;
    private final NodeActorRefs<Message> refs;
    private final ClockEstimator estimator = new ClockEstimator();
    private final Set<Long> fitting = new HashSet<>();
    private int samples;
    private boolean synced;

    private ClusterClockSync(
            ActorContext<Message> context,
            WorldClock clock,
            ClusterFingerprint fingerprint,
            CompletableFuture<Optional<String>> misfit) {
        super(context);
        this.clock = clock;
        this.fingerprint = fingerprint;
        this.misfit = misfit;
        this.cluster = Cluster.get(context.getSystem());
        this.refs = new NodeActorRefs<>(context.getSystem(), NAME);
    }

    /**
     * Makes the actor.
     *
     * @param misfit completed once the clock is set, with nothing; or with why this node does not fit the cluster
     */
    public static Behavior<Message> create(
            WorldClock clock, ClusterFingerprint fingerprint, CompletableFuture<Optional<String>> misfit) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(Ask.NOW, INTERVAL);
            return new ClusterClockSync(context, clock, fingerprint, misfit);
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
                refs.tell(elder, new Question(self.uniqueAddress().longUid(), clock.localMs(), wantsTerms));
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
            refs.tell(
                    question.node,
                    new Answer(self, question.sentMs, clock.getAsLong(), question.wantsTerms ? fingerprint : null));
        }
        return this;
    }

    private Behavior<Message> learn(Answer answer) {
        if (!synced && answer.fingerprint != null) {
            Optional<String> difference = fingerprint.difference(answer.fingerprint);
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
