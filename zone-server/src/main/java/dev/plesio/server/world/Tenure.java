package dev.plesio.server.world;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Result;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A character's time in the world: it enters, plays, lingers without a connection, is taken over by the next, and
 * leaves. A session gets an avatar only once all commands of the last are settled, so none of those can take effect
 * behind its back.
 */
final class Tenure {
    /** How long an avatar stays if its zone never says how long it is to linger. */
    private static final long UNANSWERED_MS = 30_000;

    /** How much longer one that is to leave waits for its last commands. */
    private static final long DRAIN_MS = 2_000;

    /** How much longer it waits for its answers. Each comes within 30 s, but the rule for one may ask again. */
    private static final long SETTLE_MS = 60_000;

    /** How long a new Player that is asked to resume waits for a zone to report the avatar, before it loads the save. */
    private static final long SEEK_MS = 500;

    record Bag(
            ToPlayer.@Nullable Attach entering,
            boolean confirmed,
            @Nullable Reception reception,
            Parting parting,
            long partedMs,
            long leaveMs,
            boolean leaving,
            long leaveParcel,
            long gapAfter,
            long seekUntilMs) {}

    private final long id;
    private final WorldRules rules;
    private final Counters counters;
    private final Logins logins;
    private final Courier courier;
    private final Keeper keeper;
    private final Mailroom mailroom;
    private final Lists lists;
    private final Dossier dossier;

    /** The session that has yet to get its avatar. */
    private ToPlayer.@Nullable Attach entering;

    /** Whether the store has confirmed the login. */
    private boolean confirmed;

    /** Null while no avatar in the world is a login's. */
    private @Nullable Reception reception;

    private Parting parting = Parting.LOST;
    private long partedMs = Machine.NEVER;
    private long leaveMs = Machine.NEVER;
    private boolean leaving;

    /** Not zero while the avatar has been asked to leave, and has yet to take the parcel with this number. */
    private long leaveParcel;

    /**
     * Not zero while the client has yet to be told that letters were lost with this Player's predecessor. That waits
     * until the avatar has taken the parcel with this number, since any earlier report may have been meant for the
     * predecessor.
     */
    private long gapAfter;

    private long seekUntilMs = Machine.NEVER;

    Tenure(
            long id,
            WorldRules rules,
            Logins logins,
            Courier courier,
            Keeper keeper,
            Mailroom mailroom,
            Lists lists,
            Dossier dossier,
            Counters counters) {
        this.id = id;
        this.rules = rules;
        this.logins = logins;
        this.courier = courier;
        this.keeper = keeper;
        this.mailroom = mailroom;
        this.lists = lists;
        this.dossier = dossier;
        this.counters = counters;
    }

    /** For a session that is not the live one. */
    void begin(ToPlayer.Attach attach, long nowMs) {
        Pass pass = attach.pass();
        boolean known = pass.login() == logins.login();
        if (!logins.begin(attach.session(), pass.login(), nowMs)) {
            return;
        }
        mailroom.suspend();
        if (!known) {
            confirmed = false;
            mailroom.close();
            dossier.open(
                    pass.isResume() ? 0 : pass.login(), (stored, thenMs) -> confirm(attach, stored, thenMs), nowMs);
        }
        entering = attach;
        if (attach.known() != null && !leaving) {
            restore(attach, attach.known(), nowMs);
        }
    }

    /** For the live session, whose pass changes once the login rule has run for it. */
    void renew(ToPlayer.Attach attach) {
        if (entering != null && entering.pass().skippedLoginRule()) {
            entering = attach;
        }
    }

    /** For the live session. This Player may have been restored from a late message, with an older avatar than this. */
    void compare(Avatar known, long nowMs) {
        Avatar avatar = present();
        if (avatar != null && gapAfter == 0 && keeper.isPlaced() && !avatar.isAtLeast(known)) {
            keeper.replace(known, nowMs);
            showAgain(known, nowMs);
            gapAfter = keeper.sound(nowMs);
            dossier.catchUp(nowMs);
        }
    }

    /** Ends the live session if there is one, and with a logout its login. */
    void end(Farewell reason, Parting how, long nowMs) {
        logins.dismiss(reason);
        entering = null;
        mailroom.suspend();
        if (how == Parting.LOGOUT) {
            logins.close();
            mailroom.close();
        }
        if (reception == null && how == Parting.LOGOUT) {
            dossier.close(logins.login(), nowMs);
        } else if (reception != null && partedMs == Machine.NEVER) {
            parting = how;
            partedMs = nowMs;
            leaveMs = nowMs + usualLingerMs();
            if (rules.game().hasDisconnectRule()) {
                leaveMs = nowMs + Math.max(UNANSWERED_MS, usualLingerMs());
                keeper.forward(new Parcel.Parted(id, how, nowMs), nowMs);
            }
        }
    }

    /**
     * For the live session. A logout is answered only once the avatar has left, since until then nobody but the connection
     * could tell this Player's successor to take it out of the world.
     */
    void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && reception != null) {
            logins.logOut();
        }
        end(Farewell.FAREWELL_LOGGED_OUT, how, nowMs);
    }

    boolean isLoggingOut(Session session) {
        return reception != null && logins.isOver() && logins.hasLoggedOut(session);
    }

    /**
     * For the logout of a session that this Player's predecessor had. Its avatar would otherwise stay in its zone, and go
     * unsaved. The store is asked first, since the predecessor may have ended the login already.
     */
    void endForgotten(ToPlayer.Attach last, Parting how, long nowMs) {
        Result.Login login = new Result.Login(id, last.pass().login());
        dossier.open(
                0,
                (stored, thenMs) -> {
                    if (logins.login() == 0 && stored.contains(login)) {
                        begin(last, thenMs);
                    }
                    if (logins.isLive(last.session())) {
                        dossier.catchUp(thenMs);
                        logOut(how, thenMs);
                    } else if (!isLoggingOut(last.session())) {
                        logins.seeOff(last.session());
                    }
                },
                nowMs);
    }

    /** After a rule that has failed, a logout lingers too: the rule may have been keeping players from fleeing a fight. */
    void linger(Parcel.Linger linger) {
        if (linger.sinceMs() == partedMs && !leaving) {
            leaveMs = partedMs + (linger.lengthMs() < 0 ? rules.lingerMs() : linger.lengthMs());
        }
    }

    /** Ends the login, since a rule that was to let its client in has failed. */
    void reject(long nowMs) {
        logins.tell(new ToConnection.Dismissed(
                Farewell.FAREWELL_LOGIN_REFUSED, "a rule of the game's for this login has failed"));
        end(Farewell.FAREWELL_LOGIN_REFUSED, Parting.LOGOUT, nowMs);
    }

    /** Takes every step that can be taken now, and returns whether a session has got an avatar that it can play. */
    boolean advance(long nowMs) {
        seekUntilMs = seekUntilMs <= nowMs ? Machine.NEVER : seekUntilMs;
        if (logins.leaseEndMs() <= nowMs || mailroom.isClientBehind()) {
            end(Farewell.FAREWELL_UNAVAILABLE, Parting.LOST, nowMs);
        }
        followZone(nowMs);
        if (departureMs() <= nowMs) {
            depart(nowMs);
        }
        Avatar avatar = keeper.avatar();
        if (reception != null && avatar != null) {
            if (gapAfter != 0 && keeper.isPlaced() && avatar.persona().agenda().lastParcel() >= gapAfter) {
                tellGap(avatar, nowMs);
            }
            if (!avatar.persona().joining()) {
                dossier.follow(avatar, partedMs, nowMs);
            }
            if (keeper.isInWorld()) {
                dossier.archive.touch(nowMs);
            } else if (leaving) {
                vacate();
                dossier.close(logins.isOver() ? logins.login() : 0, nowMs);
            } else {
                keeper.place(avatar.handedTo(avatar.zone(), nowMs), nowMs);
            }
        }
        return entering != null && (confirmed || resumes(entering.pass())) && enter(entering, nowMs);
    }

    long dueMs() {
        return mailroom.isClientBehind() ? 0 : Math.min(Math.min(logins.leaseEndMs(), seekUntilMs), departureMs());
    }

    /** Whether it has neither a session nor an avatar. */
    boolean isVacant() {
        return !logins.isLive() && reception == null;
    }

    /** Null unless the live session has its avatar. */
    @Nullable
    Reception reception() {
        return logins.isLive() && entering == null ? reception : null;
    }

    /** The avatar while the world has it as this character's, with or without a connection. */
    @Nullable
    Avatar present() {
        Avatar avatar = keeper.avatar();
        return reception != null
                        && !leaving
                        && avatar != null
                        && !avatar.persona().joining()
                ? avatar
                : null;
    }

    /** This Player has lost its memory, and a connection has not. It plays on without waiting for the store. */
    private void restore(ToPlayer.Attach attach, Avatar known, long nowMs) {
        if (keeper.avatar() == null || !keeper.avatar().isAtLeast(known)) {
            keeper.place(known, nowMs);
            showAgain(known, nowMs);
        }
        mailroom.reopen(attach.session(), nowMs);
        gapAfter = keeper.sound(nowMs);
        seat(new Reception(attach.pass().stay(), false, false));
    }

    /** A connection has a settling avatar only from a takeover, whose parcel may have been lost with the Player. */
    private void showAgain(Avatar known, long nowMs) {
        if (known.persona().isSettling()) {
            keeper.forward(new Parcel.Resumed(id, null), nowMs);
        }
    }

    /** The zone has confirmed this avatar, so each verdict on its commands is sent by now, deferred, or lost. */
    private void tellGap(Avatar avatar, long nowMs) {
        gapAfter = 0;
        Wire.Gap.Builder gap =
                Wire.Gap.newBuilder().setSettled(avatar.lastCommand()).setMotion(Motions.write(avatar.motion()));
        avatar.persona().agenda().deferred().forEach(action -> gap.addDeferred(action.command()));
        mailroom.tellClient(
                Letter.of(
                        Letter.Kind.VERDICT,
                        nowMs,
                        Wire.Notice.newBuilder().setGap(gap),
                        Wire.Notice.newBuilder()
                                .setOwnState(avatar.persona().sheet().ownersView())),
                nowMs);
    }

    private void confirm(ToPlayer.Attach attach, List<Result.Login> stored, long nowMs) {
        if (attach.pass().login() != logins.login() || logins.isOver()) {
            return;
        }
        boolean restored = attach.known() != null;
        Farewell refusal = logins.contest(stored, restored ? nowMs : dossier.onlineMs(), nowMs);
        confirmed = refusal == null;
        if (refusal != null && restored) {
            // The save may be newer than this avatar.
            dossier.follow(null, nowMs, nowMs);
            keeper.remove(nowMs);
            vacate();
        }
        if (refusal != null) {
            end(refusal, Parting.LOGOUT, nowMs);
        } else if (restored) {
            dossier.catchUp(nowMs);
            dossier.tellHoldings(nowMs);
            retell(nowMs);
        } else if (attach.pass().isResume() && !keeper.isInWorld()) {
            dossier.seek();
            seekUntilMs = nowMs + SEEK_MS;
        }
    }

    private boolean enter(ToPlayer.Attach attach, long nowMs) {
        if (!keeper.isInWorld()) {
            if (!attach.pass().isResume() || seekUntilMs == Machine.NEVER) {
                spawn(attach, nowMs);
            }
            return false;
        }
        if (attach.spawn() != null && !attach.pass().isResume()) {
            // A login that may choose its place gets a new avatar there.
            leaveMs = Math.min(leaveMs, nowMs);
            if (!isSettling()) {
                depart(nowMs);
            }
            return false;
        }
        if (!keeper.isSettled() || leaveParcel != 0) {
            return false;
        }
        takeOver(attach, nowMs);
        return true;
    }

    private void spawn(ToPlayer.Attach attach, long nowMs) {
        if (attach.pass().skippedLoginRule()) {
            logins.tell(new ToConnection.RunLoginRule());
            return;
        }
        Avatar avatar = dossier.spawn(attach, nowMs);
        if (avatar == null) {
            end(Farewell.FAREWELL_LOGIN_REFUSED, Parting.LOGOUT, nowMs);
        } else {
            keeper.place(avatar, nowMs);
            startAnew(attach, nowMs);
        }
    }

    private void takeOver(ToPlayer.Attach attach, long nowMs) {
        Pass pass = attach.pass();
        // This Player and its last connection were lost together, and the avatar's zone was not.
        boolean found = reception == null && pass.isResume();
        if (found) {
            dossier.catchUp(nowMs);
            mailroom.reopen(attach.session(), nowMs);
            gapAfter = keeper.sound(nowMs);
        }
        if (found || resumes(pass)) {
            boolean whole = !found && mailroom.resume(attach.session(), pass.lastNotice(), nowMs);
            counters.count(Counters.Event.RESUMES);
            seat(new Reception(pass.stay(), true, !whole));
            Wire.State state =
                    Objects.requireNonNull(keeper.avatar()).persona().sheet().ownersView();
            mailroom.tellClient(
                    Letter.of(Letter.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setOwnState(state)), nowMs);
            dossier.tellHoldings(nowMs);
            if (!whole) {
                retell(nowMs);
            }
        } else {
            dossier.catchUp(nowMs);
            startAnew(attach, nowMs);
        }
        keeper.forward(new Parcel.Resumed(id, pass.greeting()), nowMs);
    }

    private void startAnew(ToPlayer.Attach attach, long nowMs) {
        counters.count(attach.pass().isResume() ? Counters.Event.RESUMES : Counters.Event.LOGINS);
        mailroom.open(attach.session());
        gapAfter = 0;
        seat(new Reception(Math.max(nowMs, attach.pass().stay() + 1), false, false));
        dossier.tellHoldings(nowMs);
        retell(nowMs);
    }

    private void retell(long nowMs) {
        lists.retell(nowMs);
        dossier.groups().forEach(group -> courier.send(new Shipment(Mailbox.of(group), new Parcel.Hail(id)), nowMs));
    }

    /** The entering session now has the avatar. */
    private void seat(Reception given) {
        reception = given;
        entering = null;
        partedMs = Machine.NEVER;
        leaveMs = Machine.NEVER;
    }

    /** Acts on what a zone has decided: that the avatar stays for now, has left, or cannot join. */
    private void followZone(long nowMs) {
        Avatar avatar = keeper.avatar();
        if (reception == null || leaving || avatar == null) {
            return;
        }
        if (!keeper.isInWorld() || avatar.persona().agenda().lastParcel() >= leaveParcel) {
            leaveParcel = 0;
        }
        if (keeper.isInWorld() || !avatar.persona().isRemoved()) {
            return;
        }
        if (avatar.persona().phase() == Persona.Phase.MISPLACED) {
            keeper.place(dossier.elsewhere(avatar, nowMs), nowMs);
            dossier.catchUp(nowMs);
        } else if (avatar.persona().phase() == Persona.Phase.REJECTED) {
            vacate();
            if (entering == null) {
                reject(nowMs);
            }
        } else {
            if (entering == null) {
                logins.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            }
            leave(nowMs);
        }
    }

    /** Where any rule can ask a question, only the zone knows that none is open, so it has the last word. */
    private void depart(long nowMs) {
        Avatar avatar = present();
        if (nowMs < leaveMs + SETTLE_MS
                && avatar != null
                && keeper.isInWorld()
                && (rules.game().playersAsk() || avatar.persona().agenda().isUnsettled())) {
            keeper.forward(new Parcel.Leave(id), nowMs);
            leaveParcel = keeper.sound(nowMs);
        } else {
            leave(nowMs);
        }
    }

    private boolean isSettling() {
        Avatar avatar = present();
        return leaveParcel != 0
                || (avatar != null
                        && avatar.persona().isSettling()
                        && avatar.persona().agenda().isUnsettled());
    }

    private void leave(long nowMs) {
        leaveParcel = 0;
        if (!logins.isLive()) {
            logins.close();
        }
        leaving = reception != null;
        partedMs = Math.min(partedMs, nowMs);
        leaveMs = Machine.NEVER;
        mailroom.close();
        lists.become(Persona.Lists.NONE, nowMs);
        keeper.remove(nowMs);
    }

    private void vacate() {
        logins.confirmLogout();
        reception = null;
        leaving = false;
        leaveParcel = 0;
        leaveMs = Machine.NEVER;
    }

    private boolean resumes(Pass pass) {
        return reception != null && !leaving && pass.stay() == reception.stay();
    }

    private long departureMs() {
        if (leaveMs == Machine.NEVER) {
            return Machine.NEVER;
        }
        return leaveMs + (isSettling() ? SETTLE_MS : keeper.isSettled() ? 0 : DRAIN_MS);
    }

    private long usualLingerMs() {
        return parting == Parting.LOST ? rules.lingerMs() : 0;
    }

    Bag pack() {
        return new Bag(
                entering,
                confirmed,
                reception,
                parting,
                partedMs,
                leaveMs,
                leaving,
                leaveParcel,
                gapAfter,
                seekUntilMs);
    }

    void unpack(Bag bag) {
        entering = bag.entering;
        confirmed = bag.confirmed;
        reception = bag.reception;
        parting = bag.parting;
        partedMs = bag.partedMs;
        leaveMs = bag.leaveMs;
        leaving = bag.leaving;
        leaveParcel = bag.leaveParcel;
        gapAfter = bag.gapAfter;
        seekUntilMs = bag.seekUntilMs;
    }
}
