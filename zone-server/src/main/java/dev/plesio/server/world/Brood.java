package dev.plesio.server.world;

import dev.plesio.game.Answer;
import dev.plesio.server.mail.Parcel;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;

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
    private long dueMs = Machine.NEVER;

    Brood(Post post, Courier courier, Counters counters) {
        this.post = post;
        this.courier = courier;
        this.counters = counters;
    }

    void spawn(Avatar npc, long nowMs) {
        if (byId.size() >= MAX_NPCS) {
            counters.count(Counters.Event.SPAWNS_REFUSED);
            return;
        }
        Kept kept = new Kept(new Keeper(npc.id(), post, courier, counters), nowMs);
        byId.put(npc.id(), kept);
        kept.keeper.place(npc, nowMs);
        dueMs = Math.min(dueMs, kept.dueMs());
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

    /** An NPC that this zone does not know is from before it slept or restarted, and is disowned. */
    void hear(ToZone.News news, long nowMs) {
        Kept kept = byId.get(news.id());
        if (kept == null) {
            if (news.news() instanceof ToPlayer.Here here) {
                post.toZone(
                        here.avatar().zone(),
                        new ToZone.Remove(news.id(), here.avatar().epoch(), null));
            }
            return;
        }
        kept.heardMs = nowMs;
        kept.keeper.hear(news.news(), nowMs);
        if (kept.keeper.isInWorld()) {
            dueMs = Math.min(dueMs, kept.dueMs());
        } else {
            byId.remove(news.id());
        }
    }

    void removeAll(long nowMs) {
        byId.values().forEach(kept -> kept.keeper.remove(nowMs));
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    void wake(long nowMs) {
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
}
