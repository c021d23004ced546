package dev.plesio.server.world;

import dev.plesio.game.Answer;
import dev.plesio.server.game.Quotas;
import dev.plesio.server.mail.Parcel;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The NPCs that one zone has spawned, wherever they are now. Each has a {@link Keeper}, as a player's avatar does. */
final class Brood {
    private static final int MAX_NPCS = 20_000;

    /** A zone reports each resident every ten seconds. After this long without word, it is asked. */
    private static final long SILENCE_MS = 25_000;

    private static final class Kept {
        final Keeper keeper;
        long heardMs;

        Kept(Keeper keeper, long heardMs) {
            this.keeper = keeper;
            this.heardMs = heardMs;
        }

        long dueMs() {
            return Math.min(keeper.retryMs(), heardMs + SILENCE_MS);
        }
    }

    private final Post post;
    private final Courier courier;
    private final Counters counters;
    private final Long2ObjectMap<Kept> byId = new Long2ObjectLinkedOpenHashMap<>();

    /** Stands for this brood in its node's quotas, which must not keep it in memory. */
    private final Object identity = new Object();

    private long dueMs = Machine.NEVER;

    Brood(Post post, Courier courier, Counters counters) {
        this.post = post;
        this.courier = courier;
        this.counters = counters;
    }

    /** Returns false if the zone or its node has its limit. */
    boolean spawn(Avatar npc, long nowMs) {
        if (byId.size() >= MAX_NPCS || !hasRoomOnNode(nowMs)) {
            counters.count(Counters.Event.SPAWNS_REFUSED);
            return false;
        }
        Kept kept = new Kept(new Keeper(npc.id(), post, courier, counters), nowMs);
        byId.put(npc.id(), kept);
        kept.keeper.place(npc, nowMs);
        dueMs = Math.min(dueMs, kept.dueMs());
        return true;
    }

    void forward(Parcel.ForRule mail, long nowMs) {
        Kept kept = byId.get(mail.entity());
        if (kept == null) {
            courier.bounce(mail, Answer.Outcome.GONE, nowMs);
        } else {
            kept.keeper.forward(mail, nowMs);
            dueMs = Math.min(dueMs, kept.dueMs());
        }
    }

    /**
     * Returns the NPC as it was last, if it has left the world. One that this zone does not know is from before it
     * slept or restarted, and is disowned.
     */
    Optional<Avatar> hear(ToZone.News news, long nowMs) {
        Kept kept = byId.get(news.id());
        if (kept == null) {
            if (news.news() instanceof ToPlayer.Here here) {
                post.toZone(
                        here.avatar().zone(),
                        new ToZone.Remove(news.id(), here.avatar().epoch(), null));
            }
            return Optional.empty();
        }
        kept.heardMs = nowMs;
        kept.keeper.hear(news.news(), nowMs);
        if (kept.keeper.isInWorld()) {
            dueMs = Math.min(dueMs, kept.dueMs());
            return Optional.empty();
        }
        byId.remove(news.id());
        return Optional.ofNullable(kept.keeper.avatar());
    }

    /** Each as it was last heard of. */
    Stream<Avatar> all() {
        return byId.values().stream().flatMap(kept -> Stream.ofNullable(kept.keeper.avatar()));
    }

    void removeAll(long nowMs) {
        byId.values().forEach(kept -> kept.keeper.remove(nowMs));
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    void recheck(long nowMs) {
        byId.values().forEach(kept -> kept.keeper.recheck(nowMs));
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    void wake(long nowMs) {
        reportSize(nowMs);
        if (dueMs > nowMs) {
            return;
        }
        dueMs = Machine.NEVER;
        for (Kept kept : byId.values()) {
            kept.keeper.retryIfDue(nowMs);
            if (kept.heardMs + SILENCE_MS <= nowMs) {
                kept.heardMs = nowMs - SILENCE_MS + Keeper.RETRY_MS;
                kept.keeper.inquire();
            }
            dueMs = Math.min(dueMs, kept.dueMs());
        }
    }

    long dueMs() {
        return dueMs;
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    List<Keeper.Bag> pack() {
        return byId.values().stream().map(kept -> kept.keeper.pack()).toList();
    }

    void unpack(List<Keeper.Bag> bags, long nowMs) {
        for (Keeper.Bag bag : bags) {
            Kept kept = new Kept(new Keeper(bag.id(), post, courier, counters), nowMs);
            byId.put(bag.id(), kept);
            kept.keeper.unpack(bag, nowMs);
            dueMs = Math.min(dueMs, kept.dueMs());
        }
    }

    private boolean hasRoomOnNode(long nowMs) {
        reportSize(nowMs);
        return byId.size() < Quotas.RESERVED_NPCS || counters.quotas().hasRoomForNpcs(nowMs);
    }

    private void reportSize(long nowMs) {
        if (byId.size() >= Quotas.RESERVED_NPCS) {
            counters.quotas().reportNpcs(identity, byId.size(), nowMs);
        }
    }
}
