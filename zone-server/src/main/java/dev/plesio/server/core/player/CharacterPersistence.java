package dev.plesio.server.core.player;

import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.SaveCodec;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A character's save, which follows its avatar, and its inventory.
 *
 * <p>A transaction that saves fields commits them as a state patch beside the saved state, and the avatar applies the
 * patch afterwards. An avatar that is loaded, or restored from an older copy, is sent the patches that it has missed.
 */
final class CharacterPersistence extends SaveWriter {
    /**
     * The time at which a character was last online is rounded to this, so that one that stands still is seldom
     * written.
     */
    static final long ONLINE_STEP_MS = 300_000;

    static final class State {
        private final SaveWriter.State writer = new SaveWriter.State();
        /** Null until it has been read, and if it cannot be. */
        private Saves.@Nullable Character saved;

        /** The avatar that is saved. */
        private @Nullable EntityState entity;

        private long disconnectedMs;
        /** The login that the next save ends, or zero. */
        private long endedLogin;
        /** The state patch of the transaction that is under way. */
        private Saves.@Nullable Amendment proposed;

        private List<Owner> groups = List.of();
    }

    private final State state;

    private final long id;
    private final SaveCodec saveCodec;

    private final EntityTracker tracker;
    private final PlayerMessaging messaging;

    CharacterPersistence(
            State state, ActorServices services, long id, EntityTracker tracker, PlayerMessaging messaging) {
        super(state.writer, services, Owner.character(id));
        this.state = state;
        this.id = id;
        this.saveCodec = new SaveCodec(config, config.game().log().about(id, ""), counters);
        this.tracker = tracker;
        this.messaging = messaging;
    }

    /** Opens the save, and records a new login unless that is zero. The callback gets all logins of the account. */
    void openForLogin(long login, ObjLongConsumer<List<Result.Login>> then, long nowMs) {
        open(
                login,
                (opened, thenMs) -> {
                    if (state.saved == null) {
                        state.saved = saveCodec.parse("a character", Saves.Character.parser(), opened);
                    }
                    state.groups = opened.groups();
                    onInventory(opened.inventory(), thenMs);
                    then.accept(opened.logins(), thenMs);
                },
                nowMs);
    }

    @Override
    public void transact(ActorMessage.Transact transact, long nowMs) {
        if (transact.statePatch() != null && isClosed()) {
            openForLogin(0, (logins, thenMs) -> {}, nowMs);
        }
        super.transact(transact, nowMs);
    }

    @Override
    public void resume(long nowMs) {
        if (isOpening() && !awaitsStore()) {
            openForLogin(0, (logins, thenMs) -> {}, nowMs);
        }
        super.resume(nowMs);
    }

    /**
     * From now on this avatar is saved, or with null none. A disconnected avatar is saved where it was at that time.
     */
    void follow(@Nullable EntityState followed, long disconnectedMs, long nowMs) {
        ZoneKey before = state.entity == null ? null : state.entity.zone();
        state.entity = followed;
        state.disconnectedMs = disconnectedMs;
        if (followed == null || followed.zone().equals(before)) {
            return;
        }
        boolean isOutOfReach = before != null
                && state.saved != null
                && !AvatarSearch.zonesAround(state.saved, config).contains(followed.zone());
        if (before == null || !followed.zone().world().equals(before.world())) {
            // Notes the entrance, before the avatar has moved on from it.
            current(nowMs);
        }
        if (isOutOfReach) {
            // As after a teleport. A search that began at the last save would not find the avatar.
            saveNow(nowMs);
        }
    }

    /** Saves now, and ends this login unless it is zero. */
    void close(long login, long nowMs) {
        state.endedLogin = login;
        saveNow(nowMs);
    }

    /** Empty until the save has been read. */
    Saves.Character saved() {
        return Objects.requireNonNullElse(state.saved, Saves.Character.getDefaultInstance());
    }

    /** The saved groups that it was a member of when it was last opened. */
    List<Owner> groups() {
        return state.groups;
    }

    /**
     * Makes the avatar for a login. Returns null, and logs the cause, if this version of the game cannot load the save.
     */
    @Nullable
    EntityState loadAvatar(ToPlayer.Attach login, long nowMs) {
        Saves.Character now = current(nowMs);
        GameplayState gameplay =
                now == null ? null : saveCodec.player(login.grant().name(), now);
        return now == null || gameplay == null
                ? null
                : new PlayerSpawner(config).spawn(login, now, gameplay, tracker.entity(), nowMs);
    }

    /**
     * Sends the inventory and the state patches to an avatar that was not loaded just now. It ignores what it has
     * already.
     */
    void catchUp(long nowMs) {
        tracker.forward(new ActorMessage.InventoryUpdate(id, tracker.inventory()), nowMs);
        saved().getAmendmentsList().forEach(statePatch -> forward(statePatch, nowMs));
    }

    void sendInventory(long nowMs) {
        messaging.tellClient(
                Wire.Notice.newBuilder().setHoldings(tracker.inventory().toWire()), nowMs);
    }

    @Override
    public void onInventory(Inventory inventory, long nowMs) {
        onInventory(inventory, null, nowMs);
    }

    private void onInventory(Inventory inventory, ActorMessage.@Nullable Reply answer, long nowMs) {
        if (tracker.updateInventory(inventory, answer, nowMs)) {
            sendInventory(nowMs);
        }
    }

    /** What is for this character needs no stream to its own actor, and reaches the avatar as one message. */
    @Override
    protected void announce(List<Envelope> results, long nowMs) {
        Inventory inventory = tracker.inventory();
        ActorMessage.Reply answer = null;
        for (Envelope result : results) {
            if (!(result.to() instanceof ActorAddress.OfPlayer player && player.id() == id)) {
                endpoint.send(result, nowMs);
            } else if (result.content() instanceof ActorMessage.InventoryUpdate update) {
                inventory = update.inventory();
            } else {
                answer = (ActorMessage.Reply) result.content();
            }
        }
        onInventory(inventory, answer, nowMs);
    }

    @Override
    protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
        Saves.Character now = current(nowMs);
        if (now == null) {
            return null;
        }
        long ending = 0;
        if (patching == null) {
            ending = state.endedLogin;
            state.endedLogin = 0;
        } else {
            state.proposed = statePatchOf(patching, now, nowMs);
            now = state.proposed == null
                    ? now
                    : now.toBuilder().addAmendments(state.proposed).build();
        }
        return new Contents(
                now.toByteArray(), ending, List.of(), tracker.inventory().version());
    }

    /**
     * An avatar that was restored from its connection plays on while the database is unavailable. Its entrance to an
     * instance is then unknown.
     */
    @Override
    protected @Nullable Contents unopenedContents(long nowMs) {
        if (state.entity == null) {
            return null;
        }
        WorldKey world = state.entity.zone().world();
        state.saved = Saves.Character.newBuilder()
                .setMap(world.map())
                .setInstance(world.instance())
                .build();
        return contents(null, nowMs);
    }

    @Override
    protected @Nullable String refusalOf(ActorMessage.Transact transact) {
        if (state.saved == null || state.entity == null || statePatchOf(transact, state.saved, 0) == null) {
            return null;
        }
        return StatePatches.refusalOf(
                StatePatches.unpack(Objects.requireNonNull(transact.statePatch())),
                state.saved.getAmendmentsList(),
                config.game().kinds().decode(state.entity.gameplay().encodedState()),
                state.entity.gameplay().timers(),
                state.entity.gameplay().refs().lastPatch());
    }

    @Override
    protected void onPatchCommitted(ActorMessage.Transact transact, long nowMs) {
        if (state.saved != null && state.proposed != null) {
            state.saved = state.saved.toBuilder().addAmendments(state.proposed).build();
            forward(state.proposed, nowMs);
        }
    }

    /** Null if this very transaction has committed before. */
    private static Saves.@Nullable Amendment statePatchOf(
            ActorMessage.Transact transact, Saves.Character character, long nowMs) {
        if (character.getEarlierAttemptsList().contains(transact.transaction().attempt())) {
            return null;
        }
        long number = Math.max(character.getAmended(), SequenceNumbers.before(nowMs));
        for (Saves.Amendment earlier : character.getAmendmentsList()) {
            if (earlier.getAttempt() == transact.transaction().attempt()) {
                return null;
            }
            number = Math.max(number, earlier.getNumber());
        }
        return StatePatches.unpack(Objects.requireNonNull(transact.statePatch())).toBuilder()
                .setNumber(number + 1)
                .build();
    }

    private void forward(Saves.Amendment statePatch, long nowMs) {
        tracker.forward(new ActorMessage.StatePatch(id, statePatch.getNumber(), StatePatches.pack(statePatch)), nowMs);
    }

    /** Updates the save from the avatar, and returns it. */
    private Saves.@Nullable Character current(long nowMs) {
        if (state.saved == null || state.entity == null) {
            return state.saved;
        }
        WorldKey world = state.entity.zone().world();
        long onlineMs = Math.min(nowMs, state.disconnectedMs);
        // Nobody steers an avatar after its session has ended, but rules may still move it.
        long poseMs = state.entity.motion().walkMs() > 0 ? nowMs : onlineMs;
        long amended = state.entity.gameplay().refs().lastPatch();
        Saves.Pose pose = SaveCodec.poseOf(state.entity.track(config.info(world)), poseMs);
        Saves.Character.Builder next = state.saved.toBuilder();
        boolean arrived =
                !world.map().equals(state.saved.getMap()) || !world.instance().equals(state.saved.getInstance());
        if (!world.isInstance()) {
            next.clearEntrance().clearPlacedMs();
        } else if (arrived) {
            next.setEntrance(pose).setPlacedMs(onlineMs);
        } else if (!pose.equals(state.saved.getPose())) {
            next.setPlacedMs(onlineMs);
        }
        next.setMap(world.map())
                .setInstance(world.instance())
                .setPose(pose)
                .setState(saveCodec.stateOf(state.entity.gameplay()))
                .setAmended(amended)
                .setOnlineMs(onlineMs - Math.floorMod(onlineMs, ONLINE_STEP_MS));
        // Some applied patches are kept too: an older copy of the avatar needs them, and so does a command that runs
        // again.
        while (next.getAmendmentsCount() > StatePatches.KEPT
                && next.getAmendments(0).getNumber() <= amended) {
            List<Long> attempts = StatePatches.remember(
                    next.getEarlierAttemptsList(), next.getAmendments(0).getAttempt());
            next.removeAmendments(0).clearEarlierAttempts().addAllEarlierAttempts(attempts);
        }
        state.saved = next.build();
        return state.saved;
    }
}
