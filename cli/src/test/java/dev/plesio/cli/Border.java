package dev.plesio.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Timer;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The borders between packages. They are kept here because this module alone sees all the others. */
enum Border {
    PROTOCOL_KNOWS_NO_OTHER_MODULE,
    CLIENT_KNOWS_ONLY_THE_PROTOCOL,
    BOTS_KNOW_NO_SERVER,
    SERVER_KNOWS_NO_CLIENT,
    EXAMPLES_USE_ONLY_THE_PUBLIC_API,
    CORE_KNOWS_NO_ADAPTER,
    CLI_STAYS_OUT_OF_THE_SERVER,
    PEKKO_AND_KRYO_STAY_IN_CLUSTER,
    NETTY_STAYS_AT_THE_SOCKETS,
    CORE_DOES_NO_IO,
    CORE_STARTS_NO_THREAD,
    CORE_READS_NO_CLOCK,
    CORE_USES_NO_UNSEEDED_RANDOMNESS,
    STREAMS_KNOW_NO_PAYLOAD,
    ZONE_MEETS_OTHERS_BY_MESSAGE,
    PLAYER_MEETS_OTHERS_BY_MESSAGE,
    SESSION_MEETS_ACTORS_BY_MESSAGE,
    SHARED_CODE_KNOWS_NO_ACTOR,
    CLIENT_INTERNALS_STAY_INSIDE;

    /** The plain state machines, which a simulation must be able to replay from a seed. */
    private static final String[] CORE = {
        "protocol", "game", "server.core", "server.saves", "server.records", "server.tickets"
    };

    ArchRule rule() {
        return switch (this) {
            case PROTOCOL_KNOWS_NO_OTHER_MODULE -> forbid(in("protocol"), outside("protocol"));
            case CLIENT_KNOWS_ONLY_THE_PROTOCOL -> forbid(in("client"), outside("client", "protocol"));
            case BOTS_KNOW_NO_SERVER -> forbid(in("bots"), outside("bots", "client", "protocol"));
            case SERVER_KNOWS_NO_CLIENT -> forbid(in("server"), outside("server", "game", "protocol"));
            case EXAMPLES_USE_ONLY_THE_PUBLIC_API ->
                forbid(in("examples"), outside("examples", "game", "client", "protocol"));
            case CORE_KNOWS_NO_ADAPTER -> forbid(in(CORE), outside(CORE));
            case STREAMS_KNOW_NO_PAYLOAD ->
                forbid(
                        core("reliable", "replication"),
                        outside(
                                "server.core.reliable",
                                "server.core.replication",
                                "server.core.runtime",
                                "protocol.terrain"));
            case ZONE_MEETS_OTHERS_BY_MESSAGE -> forbid(core("zone"), core("player", "social", "session", "interest"));
            // A player actor has its avatar's tracker, as a zone has those of its NPCs.
            case PLAYER_MEETS_OTHERS_BY_MESSAGE ->
                forbid(
                        core("player", "social"),
                        core("zone", "session", "interest").and(not(belongToAnyOf(EntityTracker.class))));
            case SESSION_MEETS_ACTORS_BY_MESSAGE ->
                forbid(core("session", "interest"), core("zone", "player", "social"));
            case SHARED_CODE_KNOWS_NO_ACTOR ->
                forbid(
                        core("runtime", "messages", "entity", "persistence", "records", "worldstate", "rules"),
                        core("zone", "player", "social", "session", "interest"));
            case CLIENT_INTERNALS_STAY_INSIDE -> forbid(outside("client"), in("client.internal"));
            case CLI_STAYS_OUT_OF_THE_SERVER ->
                forbid(
                        in("cli"),
                        in("server").and(outside("server.node", "server.settings", "server.maps", "server.sql")));
            case PEKKO_AND_KRYO_STAY_IN_CLUSTER ->
                forbid(
                        outside("server.cluster"),
                        resideInAnyPackage("org.apache.pekko..", "scala..", "com.esotericsoftware.."));
            case NETTY_STAYS_AT_THE_SOCKETS ->
                forbid(
                        outside("server.gateway", "server.admin", "server.http", "client.net"),
                        resideInAPackage("io.netty.."));
            // Generated messages and TextDecoder read a stream that they are handed, and open none.
            // BuilderCalls reads a loaded class's own bytes once, which is the same in every run.
            case CORE_DOES_NO_IO ->
                forbid(
                        in(CORE).and(outside(
                                        "protocol.v1",
                                        "protocol.options",
                                        "protocol.probes",
                                        "protocol.text",
                                        "server.saves.v1",
                                        "server.records.v1",
                                        "server.tickets.v1"))
                                .and(not(simpleName("BuilderCalls"))),
                        io());
            case CORE_STARTS_NO_THREAD ->
                forbid(in(CORE), threads(), members(".*\\.parallel(Stream|Sort|Prefix|SetAll)?\\(.*"));
            case CORE_READS_NO_CLOCK ->
                forbid(
                        in(CORE),
                        resideInAPackage("java.lang.management.."),
                        members(
                                "java.lang.System.(nanoTime|currentTimeMillis)\\(.*",
                                "java.time.*\\.now\\(.*",
                                "java.time.(Clock|InstantSource)\\..*",
                                "java.util.(Date|GregorianCalendar).<init>\\(\\)",
                                "java.util.Calendar.getInstance\\(.*"));
            case CORE_USES_NO_UNSEEDED_RANDOMNESS ->
                forbid(
                        in(CORE),
                        assignableTo("java.security.SecureRandom")
                                .or(assignableTo("java.util.concurrent.ThreadLocalRandom")),
                        members(
                                ".*Random\\w*.<init>\\(\\)",
                                "java.lang.(Strict)?Math.random\\(\\)",
                                "java.util.UUID.randomUUID\\(\\)",
                                "java.util.Collections.shuffle\\(java.util.List\\)",
                                "java.util.random.RandomGenerator.(getDefault|of)\\(.*",
                                "java.util.random.RandomGeneratorFactory.create\\(\\)"));
        };
    }

    private static ArchRule forbid(DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> classes) {
        return noClasses().that(users).should().dependOnClassesThat(classes);
    }

    private static ArchRule forbid(
            DescribedPredicate<JavaClass> users,
            DescribedPredicate<JavaClass> classes,
            DescribedPredicate<JavaAccess<?>> members) {
        return noClasses()
                .that(users)
                .should()
                .dependOnClassesThat(classes)
                .orShould()
                .accessTargetWhere(members);
    }

    private static DescribedPredicate<JavaClass> in(String... packages) {
        return resideInAnyPackage(
                Arrays.stream(packages).map(name -> "dev.plesio." + name + "..").toArray(String[]::new));
    }

    private static DescribedPredicate<JavaClass> core(String... packages) {
        return in(Arrays.stream(packages).map(name -> "server.core." + name).toArray(String[]::new));
    }

    /** The rest of Plesio. */
    private static DescribedPredicate<JavaClass> outside(String... packages) {
        return resideInAPackage("dev.plesio..").and(not(in(packages)));
    }

    private static DescribedPredicate<JavaClass> io() {
        return resideInAnyPackage(
                        "java.io..",
                        "java.net..",
                        "java.nio.file..",
                        "java.nio.channels..",
                        "java.sql..",
                        "org.slf4j..")
                .and(not(belongToAnyOf(IOException.class, UncheckedIOException.class, Serializable.class)));
    }

    /** Counters are shared between threads, so concurrent maps and atomics are allowed. A Callable starts nothing. */
    private static DescribedPredicate<JavaClass> threads() {
        return resideInAnyPackage("java.util.concurrent", "java.util.concurrent.locks")
                .and(not(belongToAnyOf(Callable.class, ConcurrentHashMap.class, TimeUnit.class)))
                .or(assignableTo(Thread.class))
                .or(assignableTo(Timer.class));
    }

    /** Calls of, and references to, what has a full name such as {@code java.lang.System.nanoTime()}. */
    private static DescribedPredicate<JavaAccess<?>> members(String... patterns) {
        Pattern any = Pattern.compile(String.join("|", patterns));
        return describe(
                "the target matches " + any,
                access -> any.matcher(access.getTarget().getFullName()).matches());
    }
}
