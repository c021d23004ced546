package dev.plesio.server.world;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Rhythm;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One character: its {@link Logins}, its {@link Tenure} in the world, its {@link Dossier} in the store, and through
 * its {@link Keeper} the avatar. It tells the connection the avatar's state and the zones that it should watch, and
 * keeps the player's other lists and its post.
 */
public final class Player implements Movable<ToPlayer> {
    /** A connection attaches again every few seconds. Without that for this long, its gateway is taken for dead. */
    public static final long LEASE_MS = 15_000;

    /** After it has left, the avatar is remembered for this long, so that a late message finds it gone. */
    private static final long MEMORY_MS = 10_000;

    record Bag(
            Logins.Bag logins,
            Tenure.Bag tenure,
            Dossier.Bag dossier,
            Keeper.Bag keeper,
            Courier.Bag courier,
            Mailroom.Bag mailroom,
            Lists.Bag lists,
            List<Long> followers,
            long expiryMs) {}

    private final long id;
    private final WorldRules rules;
    private final Post post;
    private final Courier courier;
    private final Keeper keeper;
    private final Mailroom mailroom;
    private final Lists lists;
    private final Followers followers;
    private final Logins logins;
    private final Dossier dossier;
    private final Tenure tenure;
    private final Rhythm rhythm = new Rhythm();

    private long expiryMs;
    private boolean finished;
    private @Nullable Avatar listedFor;
    private @Nullable LocalList localList;

    public Player(long id, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.id = id;
        this.rules = rules;
        this.post = post;
        this.courier = new Courier(new Mailbox.OfPlayer(id), post, counters);
        this.keeper = new Keeper(id, post, courier, counters);
        this.mailroom = new Mailroom(id, post, counters);
        this.lists = new Lists(id, post, mailroom);
        this.followers = new Followers(id, rules, post);
        this.logins = new Logins(id, post, courier);
        this.dossier = new Dossier(id, rules, post, courier, keeper, mailroom, counters);
        this.tenure = new Tenure(id, rules, logins, courier, keeper, mailroom, lists, dossier, counters);
        this.expiryMs = nowMs + LEASE_MS;
    }

    @Override
    public void receive(ToPlayer message, long nowMs) {
        if (message instanceof ToPlayer.Commands commands) {
            submit(commands, nowMs);
        } else if (message instanceof ToPlayer.Attach attach) {
            attach(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            logout(logout, nowMs);
        } else if (message instanceof ToPlayer.Delivered delivered) {
            if (logins.isLive(delivered.session())) {
                mailroom.connectionHas(delivered.number(), nowMs);
            }
        } else if (message instanceof ToPlayer.Mail mail) {
            mailroom.receive(mail, nowMs);
            // A sender that has missed the answer asks again, and must find its letters remembered.
            expiryMs = Math.max(expiryMs, nowMs + MEMORY_MS);
        } else if (message instanceof Carriage.Stored stored) {
            dossier.archive.receive(stored, nowMs);
        } else if (message instanceof Carriage carriage) {
            courier.receive(carriage, nowMs, content -> takeParcel(content, nowMs));
        } else if (message instanceof ToPlayer.Follow follow) {
            followers.add(follow.follower(), tenure.present(), nowMs);
        } else if (message instanceof ToPlayer.Presence presence) {
            lists.hear(presence, nowMs);
        } else {
            hearFromZone(message, nowMs);
        }
        advance(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        keeper.retryIfDue(nowMs);
        dossier.archive.wake(nowMs);
        advance(nowMs);
        if (expiryMs <= nowMs) {
            expiryMs = nowMs + MEMORY_MS;
            finished |= !keeper.isInWorld()
                    && mailroom.isEmpty()
                    && followers.isEmpty()
                    && courier.isIdle()
                    && dossier.archive.isIdle();
            // An avatar from this Player's last life, which no connection has claimed.
            keeper.remove(nowMs);
        }
        courier.wake(nowMs);
        mailroom.retry(nowMs);
        lists.renewIfDue(nowMs);
        followers.tellIfDue(tenure.present(), nowMs);
    }

    @Override
    public long nextWakeMs() {
        return Math.min(
                Math.min(Math.min(expiryMs, tenure.dueMs()), Math.min(keeper.retryMs(), courier.dueMs())),
                Math.min(
                        Math.min(mailroom.retryMs(), dossier.archive.dueMs()),
                        Math.min(lists.renewMs(), followers.dueMs())));
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public void recheck(long nowMs) {
        keeper.recheck(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        dossier.archive.stop(logins.login(), nowMs);
    }

    @Override
    public void begin(@Nullable Object luggage, long nowMs) {
        if (luggage instanceof Bag bag) {
            logins.unpack(bag.logins);
            tenure.unpack(bag.tenure);
            dossier.unpack(bag.dossier);
            keeper.unpack(bag.keeper, nowMs);
            courier.unpack(bag.courier, nowMs);
            mailroom.unpack(bag.mailroom, nowMs);
            lists.unpack(bag.lists, nowMs);
            followers.unpack(bag.followers, nowMs);
            expiryMs = bag.expiryMs;
        }
    }

    @Override
    public void conclude(long nowMs) {
        dossier.archive.conclude(nowMs);
    }

    @Override
    public boolean awaitsStore() {
        return dossier.archive.awaitsStore();
    }

    @Override
    public Object pack() {
        return new Bag(
                logins.pack(),
                tenure.pack(),
                dossier.pack(),
                keeper.pack(),
                courier.pack(),
                mailroom.pack(),
                lists.pack(),
                followers.pack(),
                expiryMs);
    }

    /** Empty unless it is in the world. */
    public Optional<Portrait> portrait() {
        return Optional.ofNullable(tenure.present()).map(avatar -> {
            WorldInfo world = rules.info(avatar.zone().world());
            return new Portrait(
                    avatar,
                    logins.isLive(),
                    LocalList.along(avatar.track(world), avatar.zone().world(), world),
                    lists.groups());
        });
    }

    /** Ends its login for good, and returns whether it had one. */
    public boolean expel(Farewell reason, String detail, long nowMs) {
        if (logins.login() == 0 || logins.isOver()) {
            return false;
        }
        logins.tell(new ToConnection.Dismissed(reason, detail));
        tenure.end(reason, Parting.LOGOUT, nowMs);
        advance(nowMs);
        return true;
    }

    private void advance(long nowMs) {
        if (dossier.archive.isLost()) {
            logins.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            finished = true;
            return;
        }
        if (tenure.advance(nowMs)) {
            tellStatus();
        }
        if (!tenure.isVacant()) {
            expiryMs = NEVER;
        } else if (expiryMs == NEVER) {
            expiryMs = nowMs + MEMORY_MS;
        }
    }

    private void takeParcel(Parcel.Content content, long nowMs) {
        if (content instanceof Parcel.Stock stock) {
            dossier.stocked(stock.purse(), nowMs);
        } else if (content instanceof Parcel.ForRule mail) {
            keeper.forward(mail, nowMs);
        } else if (content instanceof Parcel.ForClient mail) {
            mailroom.tellClient(mail.letter(), nowMs);
        } else if (content instanceof Parcel.GroupNews news) {
            lists.hear(news, nowMs);
        } else if (content instanceof Parcel.Transact transact) {
            dossier.transact(transact, nowMs);
        } else if (content instanceof Parcel.Linger linger) {
            tenure.linger(linger);
        } else if (content instanceof Parcel.Rejected) {
            tenure.reject(nowMs);
        } else if (content instanceof Parcel.Supersede newer
                && logins.login() != 0
                && logins.login() <= newer.login()) {
            tenure.end(Farewell.FAREWELL_REPLACED, Parting.LOGOUT, nowMs);
        }
    }

    private void submit(ToPlayer.Commands commands, long nowMs) {
        if (logins.isLive(commands.session()) && tenure.reception() != null) {
            mailroom.connectionHas(commands.delivered(), nowMs);
            if (keeper.submit(commands.commands(), nowMs)) {
                rhythm.beat(nowMs);
            } else {
                // The connection is retrying, so it has missed a status.
                tellStatus();
            }
        }
    }

    private void attach(ToPlayer.Attach attach, long nowMs) {
        if (!logins.isLive(attach.session())) {
            tenure.begin(attach, nowMs);
            return;
        }
        logins.renew(nowMs);
        tenure.renew(attach);
        mailroom.clientHas(attach.confirmed());
        if (attach.known() != null) {
            tenure.compare(attach.known(), nowMs);
        }
        Avatar avatar = tenure.present();
        // Repeated with each of the connection's signs of life, until the zone has it.
        if (avatar != null && attach.line().version() > avatar.persona().line().version()) {
            post.toZone(avatar.zone(), new ToZone.Restate(id, attach.line()));
        }
        tellStatus();
    }

    private void logout(ToPlayer.Logout logout, long nowMs) {
        if (logins.isLive(logout.session())) {
            tenure.logOut(logout.parting(), nowMs);
        } else if (logout.last() != null && logins.login() == 0) {
            tenure.endForgotten(logout.last(), logout.parting(), nowMs);
        } else if (!tenure.isLoggingOut(logout.session())) {
            logins.seeOff(logout.session());
        }
    }

    private void hearFromZone(ToPlayer news, long nowMs) {
        Avatar before = keeper.avatar();
        keeper.hear(news, nowMs);
        Avatar avatar = keeper.avatar();
        if (avatar != null && (before == null || !avatar.playsLike(before))) {
            tellStatus();
        }
        Avatar shown = tenure.present();
        if (shown != null) {
            lists.become(shown.persona().lists(), nowMs);
        }
        if (avatar != null) {
            keeper.noteDispatched(mailroom.dispatch(avatar, rhythm.expectsAnother(nowMs), nowMs));
        }
    }

    private void tellStatus() {
        Avatar avatar = tenure.present();
        Reception reception = tenure.reception();
        if (avatar != null && reception != null) {
            logins.tell(new ToConnection.Status(
                    avatar.with(avatar.persona().withoutLetters()), zonesAround(avatar), reception));
        }
    }

    /** Most statuses are for a command that has moved nothing. */
    private LocalList zonesAround(Avatar avatar) {
        Avatar listed = listedFor;
        if (localList == null || listed == null || !avatar.movesLike(listed)) {
            WorldInfo world = rules.info(avatar.zone().world());
            localList = LocalList.along(avatar.track(world), avatar.zone().world(), world);
        }
        listedFor = avatar;
        return localList;
    }
}
