package dev.plesio.bots.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Players for the Colyseus server. Bots speak its protocol directly. Probes need its client library, so they run in
 * {@code probes.mjs}, which is sent their turns and reports what they decode. Both processes read the same monotonic
 * clock.
 */
public final class ColyseusDriver extends ProtocolDriver {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final byte JOIN_ROOM = 10;
    private static final byte ROOM_DATA = 13;
    private static final byte MOVE = 0;

    // MessagePack's tags.
    private static final byte ARRAY_OF_FIVE = (byte) 0x95;
    private static final byte FLOAT_64 = (byte) 0xcb;
    private static final byte UINT_16 = (byte) 0xcd;

    private final URI server;
    private final PrintWriter toProbes;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Int2ObjectMap<PlayerSlot> slots = new Int2ObjectOpenHashMap<>();

    /** Tasks that other threads queue for the generator's thread. */
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

    private @Nullable ProbeScorer scorer;

    /** @param refusals has a line with the player's number for each move that the server refuses */
    public ColyseusDriver(URI server, BufferedReader refusals, Process probes) {
        this.server = server;
        this.toProbes = new PrintWriter(probes.outputWriter(UTF_8), true);
        listen(probes.inputReader(UTF_8), line -> handleProbeLine(line.split(" ", -1)));
        listen(refusals, line -> {
            PlayerSlot slot = slots.get(Integer.parseInt(line));
            slot.corrected(slot.walker.leg().start());
        });
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    LoadPlayer bot(PlayerSlot slot) {
        slots.put(slot.walker.number, slot);
        Bot bot = new Bot(slot);
        HttpRequest request = HttpRequest.newBuilder(server.resolve("/matchmake/joinOrCreate/zone"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(options(slot)))
                .build();
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .whenComplete((answer, failure) ->
                        tasks.add(failure == null ? () -> bot.takeSeat(answer.body()) : slot::closed));
        return bot;
    }

    @Override
    LoadPlayer probe(PlayerSlot slot, int probe, ProbeScorer itsScorer) {
        scorer = itsScorer;
        slots.put(slot.walker.number, slot);
        toProbes.println(options(slot));
        return leg -> toProbes.println(JSON.createObjectNode()
                .put("number", slot.walker.number)
                .set(
                        "move",
                        JSON.createArrayNode()
                                .add(leg.start().x())
                                .add(leg.start().y())
                                .add(leg.velocity().x())
                                .add(leg.velocity().y())
                                .add((int) stampOf(leg))));
    }

    @Override
    void tick() {
        for (Runnable next = tasks.poll(); next != null; next = tasks.poll()) {
            next.run();
        }
    }

    @Override
    public void close() {
        toProbes.close();
    }

    /** Handles a line from the probes: a probe's number, an event, and for some events a player, a stamp and a time. */
    private void handleProbeLine(String[] words) {
        int number = Integer.parseInt(words[0]);
        if (words[1].equals("entered")) {
            slots.get(number).entered();
        } else if (words[1].equals("closed")) {
            slots.get(number).closed();
        } else if (scorer != null && words[1].equals("lost")) {
            scorer.lost(scorer.probeOf(number), Integer.parseInt(words[2]));
        } else if (scorer != null) {
            int stamp = Integer.parseInt(words[3]);
            scorer.saw(
                    scorer.probeOf(number),
                    Integer.parseInt(words[2]),
                    leg -> stampOf(leg) == stamp,
                    Long.parseLong(words[4]));
        }
    }

    private void listen(BufferedReader lines, Consumer<String> handler) {
        Thread listener = new Thread(
                () -> {
                    try (lines) {
                        for (String next = lines.readLine(); next != null; next = lines.readLine()) {
                            String line = next;
                            // Colyseus prints lines of its own too.
                            boolean isOurs = !line.isEmpty() && Character.isDigit(line.charAt(0));
                            tasks.add(isOurs ? () -> handler.accept(line) : () -> System.err.println(line));
                        }
                    } catch (IOException ended) {
                        // The process has been stopped. Had it failed, its players would be missed.
                    }
                },
                "plesio-peer");
        listener.setDaemon(true);
        listener.start();
    }

    private static String options(PlayerSlot slot) {
        Vec3 spawn = slot.walker.spawn();
        return JSON.createObjectNode()
                .put("number", slot.walker.number)
                .put("x", spawn.x())
                .put("y", spawn.y())
                .toString();
    }

    private static char stampOf(Leg leg) {
        return (char) leg.dueMs();
    }

    private final class Bot implements LoadPlayer, MinimalWebSocket.Reader {
        private final PlayerSlot slot;
        private @Nullable MinimalWebSocket socket;
        private boolean confirmed;

        Bot(PlayerSlot slot) {
            this.slot = slot;
        }

        void takeSeat(String reservation) {
            try {
                JsonNode at = JSON.readTree(reservation);
                String path = "/" + at.path("processId").asText() + "/"
                        + at.path("roomId").asText() + "?sessionId="
                        + at.path("sessionId").asText();
                socket = slot.connect(URI.create("ws://" + server.getRawAuthority() + path), this);
            } catch (JsonProcessingException refused) {
                slot.closed();
            }
        }

        /** The first frame offers the room, and the second has its state. */
        @Override
        public void read(ByteBuffer frame) {
            if (!confirmed && socket != null) {
                confirmed = true;
                socket.send(new byte[] {JOIN_ROOM});
            } else if (!slot.walker.hasEntered()) {
                slot.entered();
            }
        }

        @Override
        public void turn(Leg leg) {
            ByteBuffer move = ByteBuffer.allocate(42).put(ROOM_DATA).put(MOVE).put(ARRAY_OF_FIVE);
            for (Vec3 pair : new Vec3[] {leg.start(), leg.velocity()}) {
                move.put(FLOAT_64).putDouble(pair.x()).put(FLOAT_64).putDouble(pair.y());
            }
            if (socket != null) {
                socket.send(move.put(UINT_16).putChar(stampOf(leg)).array());
            }
        }
    }
}
