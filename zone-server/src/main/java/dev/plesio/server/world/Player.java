package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import org.jspecify.annotations.Nullable;

/**
 * One player: the one live login, and through its {@link Keeper} the avatar. It tells the connection the avatar's state
 * and the zones that it should watch, and keeps the player's other lists and its post.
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
    private final Courier courier;
    private final Keeper keeper;
    private final Mailroom mailroom;
    private final Lists lists;
    private final Followers followers;

    private @Nullable Session latest;
    private boolean live;

    /** The login that has yet to get its avatar. */
    private ToPlayer.@Nullable Attach awaitingSpawn;

    private long expiryMs;
    private boolean finished;

    public Player(long id, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.id = id;
        this.rules = rules;
        this.post = post;
        this.counters = counters;
        this.courier = new Courier(new Mailbox.OfPlayer(id), post, counters);
        this.keeper = new Keeper(id, post, courier, counters);
        this.mailroom = new Mailroom(id, post, counters);
        this.lists = new Lists(id, post, mailroom);
        this.followers = new Followers(id, rules, post);
        this.expiryMs = nowMs + LEASE_MS;
    }

    @Override
    public void receive(ToPlayer message, long nowMs) {
        if (message instanceof ToPlayer.Commands commands) {
            // Nothing new means that the connection is retrying, so it has missed a status.
            if (isLive(commands.session()) && awaitingSpawn == null && !keeper.submit(commands.commands(), nowMs)) {
                tellStatus();
            }
        } else if (message instanceof ToPlayer.Attach attach) {
            attach(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            logout(logout.session(), nowMs);
        } else if (message instanceof ToPlayer.Delivered delivered) {
            if (isLive(delivered.session())) {
                mailroom.clientHas(delivered.number(), nowMs);
            }
        } else if (message instanceof ToPlayer.Mail mail) {
            mailroom.receive(mail, nowMs);
            // A sender that has missed the answer asks again, and must find its letters remembered.
            expiryMs = live ? expiryMs : nowMs + MEMORY_MS;
        } else if (message instanceof Carriage carriage) {
            courier.receive(carriage, nowMs, content -> unpack(content, nowMs));
        } else if (message instanceof ToPlayer.Follow follow) {
            followers.add(follow.follower(), playing(), nowMs);
        } else if (message instanceof ToPlayer.Presence presence) {
            lists.hear(presence, nowMs);
        } else {
            hearFromZone(message, nowMs);
        }
    }

    @Override
    public void wake(long nowMs) {
        if (expiryMs <= nowMs || mailroom.isClientBehind()) {
            finished = !live && !keeper.isInWorld() && mailroom.isEmpty() && followers.isEmpty() && courier.isIdle();
            end(false, nowMs);
        } else {
            keeper.retryIfDue(nowMs);
        }
        courier.wake(nowMs);
        mailroom.retry(nowMs);
        lists.renewIfDue(nowMs);
        followers.tellIfDue(playing(), nowMs);
    }

    @Override
    public long nextWakeMs() {
        if (mailroom.isClientBehind()) {
            return 0;
        }
        return Math.min(
                Math.min(expiryMs, Math.min(keeper.retryMs(), courier.dueMs())),
                Math.min(mailroom.retryMs(), Math.min(lists.renewMs(), followers.dueMs())));
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    private void unpack(Parcel.Content content, long nowMs) {
        if (content instanceof Parcel.ForRule mail) {
            keeper.forward(mail, nowMs);
        } else if (content instanceof Parcel.ForClient mail) {
            mailroom.tellClient(mail.letter(), nowMs);
        } else if (content instanceof Parcel.GroupNews news) {
            lists.hear(news, nowMs);
        }
    }

    private void attach(ToPlayer.Attach attach, long nowMs) {
        Session session = attach.session();
        if (session.isLaterThan(latest)) {
            begin(attach, nowMs);
        } else if (isLive(session)) {
            expiryMs = nowMs + LEASE_MS;
            restate(attach.line());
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
        Avatar known = attach.known();
        awaitingSpawn = known == null ? attach : null;
        if (known == null) {
            counters.count(Counters.Event.LOGINS);
            keeper.remove(nowMs);
        } else {
            mailroom.open(attach.session());
            if (keeper.avatar() == null || !keeper.avatar().isAtLeast(known)) {
                keeper.place(known, nowMs);
            }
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
        mailroom.close();
        lists.become(Persona.Lists.NONE, nowMs);
        expiryMs = nowMs + MEMORY_MS;
        keeper.remove(nowMs);
    }

    private void hearFromZone(ToPlayer news, long nowMs) {
        Avatar before = keeper.avatar();
        keeper.hear(news, nowMs);
        Avatar avatar = keeper.avatar();
        if (avatar != null && (before == null || !avatar.playsLike(before))) {
            tellStatus();
        }
        Avatar shown = playing();
        if (shown != null) {
            lists.become(shown.persona().lists(), nowMs);
        }
        if (avatar != null) {
            mailroom.dispatch(avatar, nowMs);
        }
        placeIfMissing(nowMs);
    }

    private void placeIfMissing(long nowMs) {
        if (!live || keeper.isInWorld()) {
            return;
        }
        Avatar last = keeper.avatar();
        if (awaitingSpawn != null) {
            keeper.place(spawn(awaitingSpawn, last, nowMs), nowMs);
            mailroom.open(awaitingSpawn.session());
            lists.retellGroups(nowMs);
            awaitingSpawn = null;
        } else if (last != null) {
            keeper.place(last.handedTo(last.zone(), nowMs), nowMs);
        }
    }

    /** Repeated with each of the connection's signs of life, until the zone has it. */
    private void restate(Line line) {
        Avatar avatar = playing();
        if (avatar != null && line.version() > avatar.persona().line().version()) {
            post.toZone(avatar.zone(), new ToZone.Restate(id, line));
        }
    }

    private Avatar spawn(ToPlayer.Attach login, @Nullable Avatar last, long nowMs) {
        WorldInfo world = rules.info();
        Vec3 position = login.spawn();
        if (position == null) {
            position =
                    last == null ? rules.spawns().placeFor(id) : last.motion().position();
        }
        Motion standing = Motion.standing(nowMs, position).rounded();
        ZoneKey zone = world.grid()
                .zoneAt(standing.position())
                .in(last != null && login.spawn() == null ? last.zone().world() : WorldKey.MAIN);
        if (last == null) {
            return new Avatar(
                    id,
                    nowMs,
                    zone,
                    Verified.fresh(standing, world.rules()),
                    Footholds.USUAL,
                    0,
                    null,
                    Persona.named(login.name()).rejoining(login.line()));
        }
        Verified before = last.verified();
        Verified carried = new Verified(standing, before.distanceLeftM(), before.climbLeftM(), before.correction());
        return new Avatar(
                        id,
                        last.epoch(),
                        zone,
                        carried,
                        last.footholds(),
                        last.lastCommand(),
                        null,
                        last.persona().rejoining(login.line()))
                .handedTo(zone, nowMs);
    }

    private void tellStatus() {
        Avatar avatar = playing();
        if (avatar != null && latest != null) {
            WorldInfo world = rules.info(avatar.zone().world());
            post.toConnection(
                    latest,
                    new ToConnection.Status(
                            avatar.with(avatar.persona().dispatched(Long.MAX_VALUE)),
                            LocalList.along(avatar.track(world), avatar.zone().world(), world)));
        }
    }

    /** The live login's avatar, once the game has let it in. */
    private @Nullable Avatar playing() {
        Avatar avatar = keeper.avatar();
        return live
                        && awaitingSpawn == null
                        && avatar != null
                        && !avatar.persona().joining()
                ? avatar
                : null;
    }

    private boolean isLive(Session session) {
        return live && session.equals(latest);
    }
}
