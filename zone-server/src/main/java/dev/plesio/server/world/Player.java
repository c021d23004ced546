package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One player: the one live login, and through its {@link Keeper} the avatar. It tells the connection the avatar's state
 * and the zones that it should watch.
 *
 * <p>Each login gets the avatar anew, after the previous one's removal is confirmed. So no command of an old login can
 * take effect behind the back of a new one.
 */
public final class Player implements Machine<ToPlayer> {
    /** A connection attaches again every few seconds. Without that for this long, its gateway is taken for dead. */
    public static final long LEASE_MS = 15_000;

    /** After a logout the avatar is remembered for this long, so that logging in again resets nothing. */
    private static final long MEMORY_MS = 10_000;

    private final long id;
    private final WorldRules rules;
    private final Post post;
    private final Counters counters;
    private final Keeper keeper;

    private @Nullable Session latest;
    private boolean live;
    private boolean awaitsSpawn;
    private @Nullable Vec3 askedSpawn;
    private long expiryMs;
    private boolean finished;

    public Player(long id, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.id = id;
        this.rules = rules;
        this.post = post;
        this.counters = counters;
        this.keeper = new Keeper(id, post, counters);
        this.expiryMs = nowMs + LEASE_MS;
    }

    @Override
    public void receive(ToPlayer message, long nowMs) {
        if (message instanceof ToPlayer.Commands commands) {
            // Nothing new means that the connection is retrying, so it has missed a status.
            if (isLive(commands.session()) && !awaitsSpawn && !keeper.submit(commands.commands(), nowMs)) {
                tellStatus();
            }
        } else if (message instanceof ToPlayer.Attach attach) {
            attach(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            logout(logout.session(), nowMs);
        } else {
            hearFromZone(message, nowMs);
        }
    }

    @Override
    public void wake(long nowMs) {
        if (expiryMs <= nowMs) {
            finished = !live && !keeper.isInWorld();
            end(false, nowMs);
        } else if (keeper.retryMs() <= nowMs) {
            keeper.retry(nowMs);
        }
    }

    @Override
    public long nextWakeMs() {
        return Math.min(expiryMs, keeper.retryMs());
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    private void attach(ToPlayer.Attach attach, long nowMs) {
        Session session = attach.session();
        if (session.isLaterThan(latest)) {
            begin(attach, nowMs);
        } else if (isLive(session)) {
            expiryMs = nowMs + LEASE_MS;
            tellStatus();
        } else {
            post.toConnection(session, new ToConnection.Dismissed(!session.equals(latest)));
        }
    }

    private void begin(ToPlayer.Attach attach, long nowMs) {
        if (live) {
            end(true, nowMs);
        }
        latest = attach.session();
        live = true;
        expiryMs = nowMs + LEASE_MS;
        askedSpawn = attach.spawn();
        Avatar known = attach.known();
        awaitsSpawn = known == null;
        if (known == null) {
            counters.count(Counters.Event.LOGINS);
            keeper.remove(nowMs);
        } else if (keeper.avatar() == null || !keeper.avatar().isAtLeast(known)) {
            keeper.place(known, nowMs);
        }
        placeIfMissing(nowMs);
    }

    private void logout(Session session, long nowMs) {
        if (isLive(session)) {
            end(false, nowMs);
            return;
        }
        // A logout may overtake its own login, which must then find that it is over.
        if (session.isLaterThan(latest)) {
            end(true, nowMs);
            latest = session;
        }
        post.toConnection(session, new ToConnection.Dismissed(false));
    }

    private void end(boolean replaced, long nowMs) {
        if (live && latest != null) {
            post.toConnection(latest, new ToConnection.Dismissed(replaced));
        }
        live = false;
        expiryMs = nowMs + MEMORY_MS;
        keeper.remove(nowMs);
    }

    private void hearFromZone(ToPlayer news, long nowMs) {
        Avatar before = keeper.avatar();
        keeper.hear(news, nowMs);
        if (!placeIfMissing(nowMs) && !Objects.equals(before, keeper.avatar())) {
            tellStatus();
        }
    }

    private boolean placeIfMissing(long nowMs) {
        if (!live || keeper.isInWorld()) {
            return false;
        }
        Avatar last = keeper.avatar();
        keeper.place(awaitsSpawn || last == null ? spawn(last, nowMs) : last.handedTo(last.zone(), nowMs), nowMs);
        awaitsSpawn = false;
        tellStatus();
        return true;
    }

    private Avatar spawn(@Nullable Avatar last, long nowMs) {
        WorldInfo world = rules.info();
        Vec3 position = askedSpawn;
        if (position == null) {
            position =
                    last == null ? rules.spawns().placeFor(id) : last.motion().position();
        }
        Motion standing = Motion.standing(nowMs, position).rounded();
        ZoneKey zone = world.grid().zoneAt(standing.position());
        if (last == null) {
            return new Avatar(id, nowMs, zone, Verified.fresh(standing, world.rules()), 0, null);
        }
        Verified before = last.verified();
        Verified carried = new Verified(standing, before.distanceLeftM(), before.climbLeftM(), before.correction());
        return new Avatar(id, last.epoch(), zone, carried, last.lastCommand(), null).handedTo(zone, nowMs);
    }

    private void tellStatus() {
        Avatar avatar = keeper.avatar();
        if (live && !awaitsSpawn && latest != null && avatar != null) {
            post.toConnection(latest, new ToConnection.Status(avatar, LocalList.along(avatar.motion(), rules.info())));
        }
    }

    private boolean isLive(Session session) {
        return live && session.equals(latest);
    }
}
