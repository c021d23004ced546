package dev.plesio.client.internal.peers;

import com.google.protobuf.ByteString;
import dev.plesio.client.Datagrams;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.net.CommandSender;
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
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends minor messages straight to peers over UDP. A little later each message also goes to the server, with the ids of
 * the peers that acknowledged it, and the server delivers it to everyone else. So an unreachable peer needs no special
 * handling.
 */
public final class PeerToPeer {

    /** What this class needs to know about the entities in view. */
    public interface View {
        int playerCount();

        /** The position of an entity that is in view. */
        Vec3 positionOf(long id);
    }

    private static final int MAX_PEERS = 32;
    private static final int MAX_WAITING_PACKETS = 4_096;

    /** An acknowledgement is awaited for the ping plus this, which allows for a game frame at each end. */
    private static final long ACKNOWLEDGE_MS = 120;

    private static final long MAX_ACKNOWLEDGE_MS = 1_000;

    /** How long a report to the server may wait for a batch, if no player in view depends on it. */
    private static final long BATCH_MS = 1_000;

    private static final long MAX_AGE_MS = Peers.MEMORY_MS / 4;

    /** How many messages are remembered to drop duplicates: far more than arrive while the server delays its copy. */
    private static final int MAX_REMEMBERED = 8_192;

    private record Unreported(
            Wire.Send.Builder send, Set<Long> awaited, long sentMs, Consumer<Wire.Send.Builder> report) {}

    private record Serial(long sender, long serial) {}

    /** This client's avatar. */
    private record Self(long id, Supplier<Vec3> position) {}

    private final Datagrams datagrams;

    private final FrameClock time;
    private final View view;
    private final Peers peers;
    private final Queue<byte[]> arrived = new LinkedBlockingQueue<>(MAX_WAITING_PACKETS);
    private final Map<Long, Unreported> unreported = new LinkedHashMap<>();
    private final List<Wire.Delivery> heard = new ArrayList<>();
    private final Set<Serial> delivered = new LinkedHashSet<>();
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private @Nullable Self self;
    private long packets;
    private long lastSerial;
    private long heardDueMs = Long.MAX_VALUE;

    public PeerToPeer(Datagrams datagrams, FrameClock time, Peers peers, View view) {
        this.datagrams = datagrams;

        this.time = time;
        this.view = view;
        this.peers = peers;
    }

    public void open() {
        datagrams.open(arrived::offer);
    }

    public int port() {
        return datagrams.port();
    }

    public void enter(long avatarId, Supplier<Vec3> position, MessageRegistry newRegistry) {
        registry = newRegistry;
        self = new Self(avatarId, position);
    }

    /** Sends to the nearest peers, and later calls {@code report} to tell the server. False if there is no peer. */
    public boolean send(Wire.Send.Builder send, Consumer<Wire.Send.Builder> report) {
        Self avatar = self;
        if (avatar == null || (peers.all().isEmpty() && unreported.isEmpty())) {
            return false;
        }
        // Made from world time, so that a later session of this player does not repeat a serial.
        lastSerial = Math.max(lastSerial + 1, time.worldMs());
        Set<Long> awaited = new HashSet<>();
        for (Peer peer : nearestTo(avatar.position.get())) {
            awaited.add(peer.id);
            Wire.Delivery.Builder delivery = Wire.Delivery.newBuilder()
                    .setRoute(send.getRoute())
                    .setPayload(send.getPayload())
                    .setTimeMs(peer.toPeerClock(send.getTimeMs()))
                    .setSerial(lastSerial);
            sendPacket(peer, avatar, Wire.PeerPacket.newBuilder().setDelivery(delivery));
        }
        unreported.put(lastSerial, new Unreported(send.setSerial(lastSerial), awaited, steadyMs(), report));
        return true;
    }

    /** Records a message, and returns false if it has already arrived by the other path (peer or server). */
    public boolean isNew(Wire.Delivery delivery) {
        if (delivery.getSerial() == 0) {
            return true;
        }
        if (delivered.size() == MAX_REMEMBERED) {
            delivered.remove(delivered.iterator().next());
        }
        return delivered.add(new Serial(delivery.getSender(), delivery.getSerial()));
    }

    /** Handles the packets that have arrived, and passes on the new messages. */
    public void receive(Consumer<Wire.Delivery> deliver) {
        for (int left = arrived.size(); left > 0; left--) {
            byte[] signed = arrived.remove();
            if (self != null && signed.length > Hmacs.KEY_BYTES) {
                receive(signed, self, deliver);
            }
        }
    }

    /**
     * Reports sent and received peer messages to the server, once any report is due or if {@code everything} is set.
     */
    public void report(CommandSender commandSender, boolean everything) {
        long nowMs = steadyMs();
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

    public void close() {
        datagrams.close();
    }

    /** Timers and rate limits use the client's own clock, since world time can step back. */
    private long steadyMs() {
        return time.now().steadyMs();
    }

    private boolean isAwaited(Unreported message) {
        return !message.awaited.isEmpty()
                && steadyMs() - message.sentMs < Math.min(MAX_ACKNOWLEDGE_MS, time.pingMs() + ACKNOWLEDGE_MS);
    }

    private boolean isDue(Unreported message) {
        return !isAwaited(message)
                && (message.send.getReachedCount() < view.playerCount() || steadyMs() - message.sentMs >= BATCH_MS);
    }

    private List<Peer> nearestTo(Vec3 position) {
        if (peers.all().size() <= MAX_PEERS) {
            return List.copyOf(peers.all());
        }
        Map<Peer, Double> distances = new LinkedHashMap<>();
        peers.all().forEach(peer -> distances.put(peer, view.positionOf(peer.id).distanceTo(position)));
        return distances.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(MAX_PEERS)
                .map(Map.Entry::getKey)
                .toList();
    }

    private void receive(byte[] signed, Self avatar, Consumer<Wire.Delivery> deliver) {
        byte[] body = Arrays.copyOf(signed, signed.length - Hmacs.KEY_BYTES);
        Wire.PeerPacket packet = Prototypes.parse(Wire.PeerPacket.class, ByteString.copyFrom(body))
                .orElse(Wire.PeerPacket.getDefaultInstance());
        Peer peer = peers.find(packet.getFrom());
        if (peer == null
                || packet.getTo() != avatar.id()
                || !peer.admits(body, Arrays.copyOfRange(signed, body.length, signed.length), packet.getNumber())) {
            return;
        }
        Unreported acknowledged = unreported.get(packet.getAcknowledged());
        if (acknowledged != null && acknowledged.awaited.remove(peer.id)) {
            acknowledged.send.addReached(peer.id);
        }
        if (packet.hasDelivery()) {
            accept(packet.getDelivery(), peer, avatar, deliver);
        }
    }

    /** The server has not checked this message, so its route's limits are enforced here. */
    private void accept(Wire.Delivery claimed, Peer peer, Self avatar, Consumer<Wire.Delivery> deliver) {
        Wire.Route route = registry.route(claimed.getRoute()).orElse(Wire.Route.getDefaultInstance());
        long startMs = time.toWorldMs(claimed.getTimeMs());
        if (!route.getDirect()
                || claimed.getSerial() == 0
                || claimed.getPayload().size() > route.getMaxBytes()
                || startMs < time.worldMs() - MAX_AGE_MS
                || startMs > time.worldMs() + MAX_AGE_MS
                || !peer.rateLimiter.admits(route, steadyMs())) {
            return;
        }
        sendPacket(peer, avatar, Wire.PeerPacket.newBuilder().setAcknowledged(claimed.getSerial()));
        Wire.Delivery delivery = Wire.Delivery.newBuilder()
                .setRoute(route.getId())
                .setSender(peer.id)
                .setPayload(claimed.getPayload())
                .build();
        if (isNew(delivery.toBuilder().setSerial(claimed.getSerial()).build())) {
            heard.add(delivery);
            heardDueMs = Math.min(heardDueMs, steadyMs() + BATCH_MS);
            deliver.accept(delivery.toBuilder().setTimeMs(startMs).build());
        }
    }

    private void sendPacket(Peer peer, Self avatar, Wire.PeerPacket.Builder packet) {
        peer.send(
                packet.setFrom(avatar.id()).setTo(peer.id).setNumber(++packets).build(), datagrams);
    }
}
