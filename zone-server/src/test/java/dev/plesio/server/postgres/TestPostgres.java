package dev.plesio.server.postgres;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A real PostgreSQL on a free port of the loopback, which ends with this JVM, however that ends. It does not sync its
 * files, so it is no place to measure. The tests of {@code cli} compile this package too.
 */
public final class TestPostgres implements AutoCloseable {
    /** Owns each database, and is no superuser. */
    public static final String USER = "game";

    public static final String PASSWORD = "secret-" + UUID.randomUUID();

    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    /** Standard input is a pipe from this JVM. SIGQUIT ends the server at once, as a crash would. */
    private static final String UNTIL_INPUT_ENDS = """
            trap : INT TERM HUP
            exec 3<&0
            "$@" &
            server=$!
            (read -r _ <&3; kill -s QUIT $server) &
            while kill -0 $server 2>/dev/null; do wait $server; done
            """;

    private static TestPostgres shared;

    private final Path programs;
    private final Path folder = Files.createTempDirectory("plesio-postgres");
    private final int port;
    private Process server;
    private int databases;

    private TestPostgres(Path programs) throws IOException {
        this.programs = programs;
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (ROOT) {
            run(List.of("chown", "-R", "nobody", folder.toString()));
        }
    }

    private TestPostgres initialise() throws IOException {
        run(unprivileged(
                program("initdb"),
                "--pgdata=data",
                "--username=admin",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync"));
        start();
        administer("CREATE ROLE " + USER + " LOGIN CREATEDB PASSWORD '" + PASSWORD + "'");
        return this;
    }

    /** Starts it at the first call. Where it is not installed, the test is skipped, or fails if CI is set. */
    public static synchronized TestPostgres shared() {
        try {
            if (shared == null) {
                shared = new TestPostgres(newestPrograms().orElseGet(TestPostgres::missing)).initialise();
            }
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a copy of this server that streams from it. The caller closes it. */
    public TestPostgres newStandby() throws IOException {
        TestPostgres standby = new TestPostgres(programs);
        standby.run(unprivileged(
                program("pg_basebackup"),
                "--dbname=" + urlFor("admin", "postgres").replaceFirst("^jdbc:", ""),
                "--pgdata=data",
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-manifest",
                "--no-sync"));
        standby.start();
        return standby;
    }

    /** Makes a standby a primary. Returns once it takes writes. */
    public void promote() {
        administer("SELECT pg_promote()");
    }

    /** Ends a standby. */
    @Override
    public void close() throws IOException {
        crash();
    }

    /** Makes an empty database, and gives its {@link #url}. */
    public String newDatabase() {
        return newDatabase("UTF8");
    }

    public synchronized String newDatabase(String encoding) {
        String name = "test" + ++databases;
        administer("CREATE DATABASE " + name + " OWNER " + USER + " TEMPLATE template0 ENCODING '" + encoding + "'");
        return url(name);
    }

    /** Has the user and the password, and suits both {@code --store} and JDBC. */
    public String url(String database) {
        return urlFor(USER, database);
    }

    public int port() {
        return port;
    }

    /** Runs one such as {@code pg_dump} on the database of a {@link #url}, and gives what it printed. */
    public String runClient(String name, String url, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(program(name), "--dbname=" + url.replaceFirst("^jdbc:", "")));
        command.addAll(List.of(options));
        return run(command);
    }

    /** Returns once it is gone. Call {@link #start} in a {@code finally}, since other tests share it. */
    public synchronized void crash() throws IOException {
        if (server != null) {
            server.getOutputStream().close();
            server.onExit().join();
            server = null;
        }
    }

    /** Returns once it takes connections, on the same port as before. */
    public synchronized void start() throws IOException {
        if (server != null) {
            return;
        }
        Path log = folder.resolve("log");
        Process started = new ProcessBuilder(unprivileged(
                        "sh",
                        "-c",
                        UNTIL_INPUT_ENDS,
                        "sh",
                        program("postgres"),
                        "-Ddata",
                        "--port=" + port,
                        "--listen_addresses=127.0.0.1",
                        "--unix_socket_directories=",
                        "--shared_buffers=32MB",
                        "--fsync=off"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        server = started;
        await("PostgreSQL is up")
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(2))
                .until(() -> !started.isAlive() || Files.readString(log).contains("ready to accept"));
        if (!started.isAlive()) {
            fail("PostgreSQL did not start: " + Files.readString(log));
        }
    }

    private String program(String name) {
        return programs.resolve(name).toString();
    }

    private String urlFor(String user, String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=" + user + "&password=" + PASSWORD;
    }

    private void administer(String sql) {
        try (Connection connection = DriverManager.getConnection(urlFor("admin", "postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void remove() {
        try {
            crash();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String run(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            fail(command + " failed: " + output);
        }
        return output;
    }

    /** PostgreSQL does not run as root. */
    private static List<String> unprivileged(String... command) {
        List<String> all = new ArrayList<>();
        if (ROOT) {
            all.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        all.addAll(List.of(command));
        return all;
    }

    private static Optional<Path> newestPrograms() throws IOException {
        if (!Files.isDirectory(VERSIONS)) {
            return Optional.empty();
        }
        try (Stream<Path> versions = Files.list(VERSIONS)) {
            return versions.filter(version -> Files.isExecutable(version.resolve("bin/initdb")))
                    .max(Comparator.comparing(
                            version -> Double.valueOf(version.getFileName().toString())))
                    .map(version -> version.resolve("bin"));
        }
    }

    private static Path missing() {
        String message = "PostgreSQL is not in " + VERSIONS + " (on Debian: apt install postgresql)";
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            return fail(message);
        }
        System.err.println("Skipped: " + message);
        return abort(message);
    }
}
