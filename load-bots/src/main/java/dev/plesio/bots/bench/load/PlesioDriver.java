package dev.plesio.bots.bench.load;

import dev.plesio.client.net.Network;
import dev.plesio.client.net.Trust;
import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.SSLContext;

/** Players for Plesio, as guests with new names. They are spread over the nodes round-robin. */
public final class PlesioDriver extends ProtocolDriver {
    static final int UNKNOWN = -1;

    /** Where the walkers' square begins in the world. */
    final Vec3 origin;

    /** The players' numbers, by their ids. */
    final Long2IntMap numbers = new Long2IntOpenHashMap();

    private final List<URI> urls;
    private final String family = UUID.randomUUID().toString().substring(0, 8);
    private final Optional<TrialCertificate> certificate;
    private final Network network;
    private final List<PlesioProbe> probes = new ArrayList<>();

    public PlesioDriver(List<URI> urls, Vec3 origin, Optional<TrialCertificate> certificate) {
        this.certificate = certificate;
        this.network = new Network(1, certificate.map(TrialCertificate::trust).orElse(Trust.system()));
        this.urls = List.copyOf(urls);
        this.origin = origin;
        numbers.defaultReturnValue(UNKNOWN);
    }

    @Override
    LoadPlayer bot(PlayerSlot slot) {
        return new PlesioBot(this, slot, urls.get(slot.walker.number % urls.size()));
    }

    @Override
    LoadPlayer probe(PlayerSlot slot, int probe, ProbeScorer scorer) {
        PlesioProbe made = new PlesioProbe(this, slot, network.webSocket(urls.get(probe % urls.size())), probe, scorer);
        probes.add(made);
        return made;
    }

    @Override
    Optional<SSLContext> tls() {
        return certificate.map(TrialCertificate::context);
    }

    @Override
    void tick() {
        probes.forEach(PlesioProbe::tick);
    }

    String nameOf(PlayerSlot slot) {
        return family + "-" + slot.walker.number;
    }

    @Override
    public void close() {
        network.close();
    }
}
