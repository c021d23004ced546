package dev.plesio.client;

import com.google.protobuf.ByteString;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends minor messages straight to peers. Each goes to the server too, a little later and with the names of the peers
 * that acknowledged it, and the server serves everyone else. So a peer out of reach needs no other care.
 */
final class PeerToPeer {
    private static final int MAX_PEERS = 32;
    private static final int MAX_WAITING_PACKETS = 4_096;

    /** Added to the ping, for the peer's frame and this client's own. */
    private static final long ACKNOWLEDGE_MS = 120;

    private static final long MAX_ACKNOWLEDGE_MS = 1_000;

    /** How long news can wait for a batch when no player in view depends on it. */
    private static final long LAZY_MS = 1_000;

    private static final long MAX_AGE_MS = Peers.MEMORY_MS / 4;

    /** Far more than arrive in the time for which the server may hold a message back. */
    private static final int MAX_REMEMBERED = 8_192;

    private record Unreported(
            Wire.Send.Builder send, Set<Long> awaited, long sentMs, Consumer<Wire.Send.Builder> report) {}

    private record Serial(long sender, long serial) {}

    private final Datagrams datagrams;

    private final FrameClock time;
    private final Replicas replicas;
    private final Peers peers;
    private final Queue<byte[]> arrived = new LinkedBlockingQueue<>(MAX_WAITING_PACKETS);
    private final Map<Long, Unreported> unreported = new LinkedHashMap<>();
    private final List<Wire.Delivery> heard = new ArrayList<>();
    private final Set<Serial> shown = new LinkedHashSet<>();
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private @Nullable Avatar self;
    private long packets;
    private long lastSerial;
    private long heardDueMs = Long.MAX_VALUE;

    PeerToPeer(Datagrams datagrams, FrameClock time, Replicas replicas) {
        this.datagrams = datagrams;

        this.time = time;
        this.replicas = replicas;
        this.peers = replicas.peers;
    }

    void open() {
        datagrams.open(arrived::offer);
    }

    int port() {
        return datagrams.port();
    }

    void enter(Avatar avatar, MessageRegistry known) {
        registry = known;
        self = avatar;
    }

    /** Sends to the nearest peers, and later calls {@code report} to tell the server. False if there is no peer. */
    boolean send(Wire.Send.Builder send, Consumer<Wire.Send.Builder> report) {
        Avatar avatar = self;
        if (avatar == null || (peers.all().isEmpty() && unreported.isEmpty())) {
            return false;
        }
        // Made from world time, so that a later session of this player does not repeat a serial.
        lastSerial = Math.max(lastSerial + 1, time.worldMs());
        Set<Long> awaited = new HashSet<>();
        for (Peer peer : nearestTo(avatar.position())) {
            awaited.add(peer.id);
            Wire.Delivery.Builder delivery = Wire.Delivery.newBuilder()
                    .setRoute(send.getRoute())
                    .setPayload(send.getPayload())
                    .setTimeMs(peer.toItsClock(send.getTimeMs()))
                    .setSerial(lastSerial);
            post(peer, avatar, Wire.PeerPacket.newBuilder().setDelivery(delivery));
        }
        unreported.put(lastSerial, new Unreported(send.setSerial(lastSerial), awaited, time.worldMs(), report));
        return true;
    }

    /** Whether a message is to be shown: it is not if it has already come the other way. */
    boolean isNew(Wire.Delivery delivery) {
        if (delivery.getSerial() == 0) {
            return true;
        }
        if (shown.size() == MAX_REMEMBERED) {
            shown.remove(shown.iterator().next());
        }
        return shown.add(new Serial(delivery.getSender(), delivery.getSerial()));
    }

    /** Takes in the packets that have come. */
    void receive(Consumer<Wire.Delivery> show) {
        for (int left = arrived.size(); left > 0; left--) {
            byte[] sealed = arrived.remove();
            if (self != null && sealed.length > Hmacs.KEY_BYTES) {
                open(sealed, self, show);
            }
        }
    }

    /** Tells the server what is due, and with it all that can go along. */
    void report(CommandSender commandSender, boolean everything) {
        long nowMs = time.worldMs();
        if (!everything && nowMs < heardDueMs && unreported.values().stream().noneMatch(this::isDue)) {
            return;
        }
        for (Iterator<Unreported> oldestFirst = unreported.values().iterator(); oldestFirst.hasNext(); ) {
            Unreported next = oldestFirst.next();
            if (!everything && isAwaited(next)) {
                break;
            }
            oldestFirst.remove();
            next.report.accept(next.send);
        }
        heard.forEach(commandSender::report);
        heard.clear();
        heardDueMs = Long.MAX_VALUE;
        commandSender.flush();
    }

    void close() {
        datagrams.close();
    }

    private boolean isAwaited(Unreported message) {
        return !message.awaited.isEmpty()
                && time.worldMs() - message.sentMs < Math.min(MAX_ACKNOWLEDGE_MS, time.pingMs() + ACKNOWLEDGE_MS);
    }

    private boolean isDue(Unreported message) {
        return !isAwaited(message)
                && (message.send.getReachedCount() < replicas.playerCount()
                        || time.worldMs() - message.sentMs >= LAZY_MS);
    }

    private List<Peer> nearestTo(Vec3 position) {
        if (peers.all().size() <= MAX_PEERS) {
            return List.copyOf(peers.all());
        }
        Map<Peer, Double> distances = new LinkedHashMap<>();
        peers.all()
                .forEach(peer -> distances.put(
                        peer,
                        Objects.requireNonNull(replicas.find(peer.id))
                                .position()
                                .distanceTo(position)));
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(MAX_PEERS)
                .map(Map.Entry::getKey)
                .toList();
    }

    private void open(byte[] sealed, Avatar avatar, Consumer<Wire.Delivery> show) {
        byte[] body = Arrays.copyOf(sealed, sealed.length - Hmacs.KEY_BYTES);
        Wire.PeerPacket packet = Prototypes.parse(Wire.PeerPacket.class, ByteString.copyFrom(body))
                .orElse(Wire.PeerPacket.getDefaultInstance());
        Peer peer = peers.find(packet.getFrom());
        if (peer == null
                || packet.getTo() != avatar.id()
                || !peer.admits(body, Arrays.copyOfRange(sealed, body.length, sealed.length), packet.getNumber())) {
            return;
        }
        Unreported acknowledged = unreported.get(packet.getAcknowledged());
        if (acknowledged != null && acknowledged.awaited.remove(peer.id)) {
            acknowledged.send.addReached(peer.id);
        }
        if (packet.hasDelivery()) {
            take(packet.getDelivery(), peer, avatar, show);
        }
    }

    /** The server has not seen this message, so its route's limits are held here. */
    private void take(Wire.Delivery claimed, Peer peer, Avatar avatar, Consumer<Wire.Delivery> show) {
        Wire.Route route = registry.route(claimed.getRoute()).orElse(Wire.Route.getDefaultInstance());
        long startMs = time.toWorldMs(claimed.getTimeMs());
        if (!route.getDirect()
                || claimed.getSerial() == 0
                || claimed.getPayload().size() > route.getMaxBytes()
                || startMs < time.worldMs() - MAX_AGE_MS
                || startMs > time.worldMs() + MAX_AGE_MS
                || !peer.rateLimiter.admits(route, time.worldMs())) {
            return;
        }
        post(peer, avatar, Wire.PeerPacket.newBuilder().setAcknowledged(claimed.getSerial()));
        Wire.Delivery delivery = Wire.Delivery.newBuilder()
                .setRoute(route.getId())
                .setSender(peer.id)
                .setPayload(claimed.getPayload())
                .build();
        if (isNew(delivery.toBuilder().setSerial(claimed.getSerial()).build())) {
            heard.add(delivery);
            heardDueMs = Math.min(heardDueMs, time.worldMs() + LAZY_MS);
            show.accept(delivery.toBuilder().setTimeMs(startMs).build());
        }
    }

    private void post(Peer peer, Avatar avatar, Wire.PeerPacket.Builder packet) {
        peer.send(
                packet.setFrom(avatar.id()).setTo(peer.id).setNumber(++packets).build(), datagrams);
    }
}
