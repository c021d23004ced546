package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.NpcIds;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * A zone's end of the post. News of an NPC goes to the zone that keeps it, as a player's goes to its Player. What the
 * zone sends to itself waits here, so most messages between NPCs cost no mailbox.
 */
final class ZonePost implements Post {
    private final ZoneKey own;
    private final NpcIds ids;
    private final Post post;
    private final Queue<ToZone> toSelf = new ArrayDeque<>();

    ZonePost(ZoneKey own, NpcIds ids, Post post) {
        this.own = own;
        this.ids = ids;
        this.post = post;
    }

    /** The next message that the zone has sent to itself. */
    ToZone take() {
        return toSelf.remove();
    }

    boolean isEmpty() {
        return toSelf.isEmpty();
    }

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        if (zone.equals(own)) {
            toSelf.add(message);
        } else {
            post.toZone(zone, message);
        }
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        if (NpcIds.isNpc(id)) {
            toZone(ids.keeperOf(id), new ToZone.News(id, message));
        } else {
            post.toPlayer(id, message);
        }
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        post.toChannel(name, message);
    }

    @Override
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {
        post.toGroup(group, message);
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        post.toConnection(session, message);
    }

    @Override
    public void toLoops(long node, long loops, ToLoop message) {
        post.toLoops(node, loops, message);
    }

    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        return post.work(resultTo, task);
    }

    @Override
    public void toStore(Mailbox resultTo, long number, Request request) {
        post.toStore(resultTo, number, request);
    }

    List<ToZone> pack() {
        return List.copyOf(toSelf);
    }
}
