package dev.plesio.bots;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.bots.run.BotSession;
import dev.plesio.bots.trace.Trace;
import dev.plesio.client.Login;
import dev.plesio.client.bot.BotScript;
import dev.plesio.client.net.Trust;
import dev.plesio.protocol.terrain.Level;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a load test. An invalid combination throws a {@link PlanException}.
 *
 * @param urls assigned to the bots round-robin
 * @param namePrefix the bots' accounts are this, a hyphen, and their numbers from zero
 * @param signer makes a token for an account, on any thread; without one, the bots are guests
 * @param duration counted from the end of the ramp; empty to run until stopped
 * @param ramp the time over which the bots start to log in
 * @param behaviour unused if there is a trace
 * @param scripts the game's scripts, assigned round-robin; without any, the bots only walk
 * @param blockUdp whether every packet between peers is lost
 * @param latency added each way
 * @param jitter each packet's delay differs from the latency by up to this much
 * @param cheat how one bot in ten cheats
 * @param churn how long an honest bot stays on average, before it logs out and in again; empty to stay
 * @param seed seeds the bots' paths
 * @param levels the 3D levels with their triangles, by map name. A server sends none, as a game brings its own.
 */
public record Plan(
        List<URI> urls,
        Trust trust,
        int count,
        String namePrefix,
        Optional<UnaryOperator<String>> signer,
        Optional<Duration> duration,
        Duration ramp,
        Behaviour behaviour,
        Optional<Trace> trace,
        List<Supplier<BotScript>> scripts,
        SyncMode sync,
        boolean blockUdp,
        Duration latency,
        Duration jitter,
        Optional<Cheat> cheat,
        Optional<Duration> churn,
        long seed,
        Map<String, Level> levels) {
    public static final String DEFAULT_URL = "ws://127.0.0.1:7777/play";
    public static final String DEFAULT_NAME_PREFIX = "bot";
    static final int MAX_COUNT = 20_000;

    private static final Duration MAX_DURATION = Duration.ofDays(365);
    private static final Duration MAX_RAMP = Duration.ofDays(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(10);
    private static final int BOTS_PER_CHEATER = 10;

    /** A name has 64 characters at most, its number included. */
    private static final int MAX_PREFIX_CHARACTERS = 58;

    public Plan {
        urls = List.copyOf(urls);
        scripts = List.copyOf(scripts);
        require(!urls.isEmpty(), "--url names no server. Give an address such as " + DEFAULT_URL + ".");
        urls.forEach(Plan::requireWebSocket);
        require(
                count >= 1 && count <= MAX_COUNT,
                "cannot run " + count + " bots. Ask for 1 to " + MAX_COUNT + " in one process.");
        require(
                !namePrefix.isBlank()
                        && namePrefix.codePoints().count() <= MAX_PREFIX_CHARACTERS
                        && namePrefix.codePoints().noneMatch(Character::isISOControl),
                "--name-prefix must have 1 to " + MAX_PREFIX_CHARACTERS + " characters, and no control characters.");
        int movers = trace.map(recorded -> recorded.movers().size()).orElse(count);
        require(
                movers == count,
                "--trace runs one bot for each of its " + movers + " ids, not " + count
                        + ". Leave out the number of bots.");
        require(
                duration.isEmpty() || (!duration.get().isZero() && isWithin(duration.get(), MAX_DURATION)),
                "--duration must be more than 0 and at most a year. Give one such as 30s.");
        require(isWithin(ramp, MAX_RAMP), "--ramp must be from 0s to 24h.");
        require(
                trace.isEmpty() || sync != SyncMode.VERIFIED,
                "--trace says where a bot is at each instant, but under --sync verified the server decides that. "
                        + "Choose another --sync, or a --behaviour.");
        require(!blockUdp || sync == SyncMode.MESH, "--block-udp needs --sync mesh, as no other mode uses UDP.");
        require(
                churn.isEmpty() || (!churn.get().isZero() && isWithin(churn.get(), MAX_DURATION)),
                "--churn must be more than 0 and at most a year. Give a mean stay such as 1m.");
        require(churn.isEmpty() || trace.isEmpty(), "--trace says where a bot is at each instant. Leave out --churn.");
        requireDelay("--latency", latency);
        requireDelay("--jitter", jitter);
    }

    /** Starts from the defaults of {@code plesio bots}. */
    public static Builder builder() {
        return new Builder();
    }

    /** The same plan for other servers. This lets the options be checked before the servers are started. */
    public Plan withUrls(List<URI> newUrls) {
        return new Plan(
                newUrls,
                trust,
                count,
                namePrefix,
                signer,
                duration,
                ramp,
                behaviour,
                trace,
                scripts,
                sync,
                blockUdp,
                latency,
                jitter,
                cheat,
                churn,
                seed,
                levels);
    }

    /** Throws unless the plan has the two trading bots that a chaos run needs. */
    public void requireTraders() {
        require(
                IntStream.range(0, count).filter(this::trades).count() >= 2,
                "transfers need two bots that neither cheat nor are replaced under --churn. Ask for more bots.");
    }

    /** Creates the probes of a chaos run. */
    public ProbeRun probeRun() {
        requireTraders();
        return new ProbeRun(count, this::trades);
    }

    private boolean trades(int bot) {
        return !cheats(bot) && !isReplaced(bot);
    }

    /** Under churn every second bot returns as a new account, which exposes state that a server leaks for old ones. */
    private boolean isReplaced(int bot) {
        return churns(bot) && bot % 2 == 1;
    }

    public boolean churns(int bot) {
        return churn.isPresent() && !cheats(bot);
    }

    /** A session's account name. It is the same on every run, so that the bots return to their characters. */
    public String account(BotSession session) {
        return namePrefix + "-" + (session.bot() + (isReplaced(session.bot()) ? (long) session.number() * count : 0));
    }

    public Login login(BotSession session) {
        return signer.map(sign -> Login.token(() -> sign.apply(account(session))))
                .orElseGet(() -> Login.guest(account(session)));
    }

    /** Every tenth bot cheats, or the last of fewer than ten. */
    public boolean cheats(int bot) {
        return cheat.isPresent() && (bot + 1) % Math.min(count, BOTS_PER_CHEATER) == 0;
    }

    /** Scripts steer only wandering bots. The other behaviours, and traces, exist to put bots in particular places. */
    public boolean letsScriptsSteer() {
        return trace.isEmpty() && behaviour == Behaviour.WANDER;
    }

    public Optional<Supplier<BotScript>> scriptFor(int bot) {
        return scripts.isEmpty() ? Optional.empty() : Optional.of(scripts.get(bot % scripts.size()));
    }

    private static void requireWebSocket(URI url) {
        require(
                String.valueOf(url.getScheme()).matches("(?i)wss?") && url.getHost() != null && url.getPort() <= 65_535,
                "--url " + url + " is not a ws:// or wss:// address. Give one such as " + DEFAULT_URL + ".");
    }

    private static void requireDelay(String option, Duration delay) {
        require(
                isWithin(delay, MAX_DELAY),
                option + " " + delay.toMillis() + " is out of range. Give milliseconds from 0 to "
                        + MAX_DELAY.toMillis() + ".");
    }

    private static boolean isWithin(Duration value, Duration limit) {
        return !value.isNegative() && value.compareTo(limit) <= 0;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new PlanException(problem);
        }
    }

    /** Builds a plan from defaults. Where null is allowed, it means the default. */
    public static final class Builder {
        private static final int DEFAULT_COUNT = 100;
        /** Slow enough for a fresh JVM to have compiled its code by the time that the load is full. */
        private static final long LOGINS_PER_S = 100;

        private static final long MIN_RAMP_MS = 2_000;
        private static final long MAX_DEFAULT_RAMP_MS = 30_000;
        private static final long MIN_TRACE_MS = 1_000;

        private List<URI> urls = List.of(URI.create(DEFAULT_URL));
        private Trust trust = Trust.system();
        private @Nullable Integer count;
        private String namePrefix = DEFAULT_NAME_PREFIX;
        private @Nullable UnaryOperator<String> signer;
        private @Nullable Duration duration;
        private @Nullable Duration ramp;
        private @Nullable Behaviour behaviour;
        private @Nullable Trace trace;
        private List<Supplier<BotScript>> scripts = List.of();
        private SyncMode sync = SyncMode.PREDICTIVE;
        private boolean blockUdp;
        private Duration latency = Duration.ZERO;
        private Duration jitter = Duration.ZERO;
        private @Nullable Cheat cheat;
        private @Nullable Duration churn;
        private long seed = 1;
        private Map<String, Level> levels = Map.of();

        private Builder() {}

        public Builder urls(List<URI> value) {
            urls = value;
            return this;
        }

        /** By default 100, or one for each id of the trace. */
        public Builder count(@Nullable Integer value) {
            count = value;
            return this;
        }

        public Builder trust(Trust value) {
            trust = value;
            return this;
        }

        public Builder namePrefix(String value) {
            namePrefix = value;
            return this;
        }

        public Builder signer(@Nullable UnaryOperator<String> value) {
            signer = value;
            return this;
        }

        /** By default until stopped, or the length of the trace. */
        public Builder duration(@Nullable Duration value) {
            duration = value;
            return this;
        }

        /** By default long enough for 100 logins a second, and at least two seconds. */
        public Builder ramp(@Nullable Duration value) {
            ramp = value;
            return this;
        }

        public Builder behaviour(@Nullable Behaviour value) {
            behaviour = value;
            return this;
        }

        public Builder trace(@Nullable Trace value) {
            trace = value;
            return this;
        }

        public Builder scripts(List<Supplier<BotScript>> value) {
            scripts = value;
            return this;
        }

        public Builder sync(SyncMode value) {
            sync = value;
            return this;
        }

        public Builder blockUdp(boolean value) {
            blockUdp = value;
            return this;
        }

        public Builder latency(Duration value) {
            latency = value;
            return this;
        }

        public Builder jitter(Duration value) {
            jitter = value;
            return this;
        }

        public Builder cheat(@Nullable Cheat value) {
            cheat = value;
            return this;
        }

        public Builder churn(@Nullable Duration value) {
            churn = value;
            return this;
        }

        public Builder seed(long value) {
            seed = value;
            return this;
        }

        public Builder levels(Map<String, Level> value) {
            levels = value;
            return this;
        }

        public Plan build() {
            require(
                    trace == null || behaviour == null,
                    "--trace and --behaviour both say how the bots move. Leave out one of them.");
            Optional<Trace> recorded = Optional.ofNullable(trace);
            int bots = count != null
                    ? count
                    : recorded.map(value -> value.movers().size()).orElse(DEFAULT_COUNT);
            return new Plan(
                    urls,
                    trust,
                    bots,
                    namePrefix,
                    Optional.ofNullable(signer),
                    Optional.ofNullable(duration).or(() -> recorded.map(Builder::lengthOf)),
                    ramp != null ? ramp : defaultRamp(bots),
                    behaviour != null ? behaviour : Behaviour.WANDER,
                    recorded,
                    scripts,
                    sync,
                    blockUdp,
                    latency,
                    jitter,
                    Optional.ofNullable(cheat),
                    Optional.ofNullable(churn),
                    seed,
                    levels);
        }

        private static Duration defaultRamp(int bots) {
            return Duration.ofMillis(Math.max(MIN_RAMP_MS, Math.min(MAX_DEFAULT_RAMP_MS, bots * 1000L / LOGINS_PER_S)));
        }

        private static Duration lengthOf(Trace trace) {
            return Duration.ofMillis(Math.max(MIN_TRACE_MS, (long) Math.ceil(trace.durationS() * 1000)));
        }
    }
}
