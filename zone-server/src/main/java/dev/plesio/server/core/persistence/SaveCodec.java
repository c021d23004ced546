package dev.plesio.server.core.persistence;

import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.saves.v1.Saves;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The saved forms of characters and NPCs. What cannot be loaded is logged with its cause, and left as it is. */
public final class SaveCodec {
    private final GameDefinition game;
    private final RuleSandbox sandbox;

    public SaveCodec(WorldConfig config, RuleLog log, Counters counters) {
        this.game = config.game();
        this.sandbox = new RuleSandbox(log, counters::count, config.tickMs());
    }

    /** Parses the save of a character. An owner that was never saved gets an empty one. */
    public <M> @Nullable M parse(String owner, Parser<M> parser, Result.Opened opened) {
        byte[] data = Objects.requireNonNullElse(opened.data(), new byte[0]);
        return sandbox.runUntimed("the loading of " + owner, () -> parser.parseFrom(data));
    }

    public Saves.State stateOf(GameplayState gameplay) {
        return stateOf(gameplay, game);
    }

    static Saves.State stateOf(GameplayState gameplay, GameDefinition game) {
        Saves.State state = game.persistence()
                .save(
                        game.kinds().get(gameplay.encodedState().kind()).prototype(),
                        UnsafeByteOperations.unsafeWrap(gameplay.encodedState().whole()),
                        gameplay.timers(),
                        gameplay.refs().gameVersion());
        return RideSaves.write(gameplay.riding(), state);
    }

    public static Saves.Pose poseOf(Track track, long timeMs) {
        long atMs = Math.max(timeMs, track.motion().timeMs());
        Vec3 position = track.positionAt(atMs);
        Orientation orientation = track.orientationAt(atMs);
        return Saves.Pose.newBuilder()
                .setX(position.x())
                .setY(position.y())
                .setZ(position.z())
                .setRoll(orientation.roll())
                .setPitch(orientation.pitch())
                .setYaw(orientation.yaw())
                .build();
    }

    public static Motion standing(Saves.Pose pose, long nowMs) {
        return Motion.standing(nowMs, new Vec3(pose.getX(), pose.getY(), pose.getZ()))
                .withOrientation(new Orientation(pose.getRoll(), pose.getPitch(), pose.getYaw()))
                .rounded();
    }

    /** A character that is about to join, with the state patches that have committed since its state was saved. */
    public @Nullable GameplayState player(String name, Saves.Character saved) {
        return sandbox.runUntimed("the loading of a character", () -> {
            Saves.State.Builder state = saved.getState().toBuilder();
            long amended = saved.getAmended();
            if (!saved.hasState()) {
                state.setVersion(game.manifest().version());
            }
            for (Saves.Amendment statePatch : saved.getAmendmentsList()) {
                if (statePatch.getNumber() > saved.getAmended()
                        && (state.getKind().isEmpty() || state.getKind().equals(statePatch.getKind()))) {
                    state.setKind(statePatch.getKind()).setFields(StatePatches.applied(statePatch, state.getFields()));
                }
                if (statePatch.getNumber() > saved.getAmended()) {
                    state.addAllTimers(statePatch.getTimersList());
                }
                amended = Math.max(amended, statePatch.getNumber());
            }
            KindRules kind = state.getKind().isEmpty() ? game.kinds().get(0) : kindOf(state, true);
            PersistenceSchema.Loaded loaded = game.persistence().load(state.build(), kind.prototype());
            return RideSaves.readPlayer(
                    state,
                    GameplayState.fresh(
                            name,
                            GameplayState.Phase.JOINING,
                            kind.number() == 0 ? EncodedState.BLANK : EncodedState.of(kind.number(), loaded.state()),
                            loaded.timers(),
                            Visibility.EVERYONE,
                            PersistentRefs.of(loaded.edition()).withLastPatch(amended)));
        });
    }

    public @Nullable GameplayState npc(Saves.Zone.Npc saved) {
        return sandbox.runUntimed("the loading of a " + saved.getState().getKind(), () -> {
            KindRules kind = kindOf(saved.getState(), false);
            if (!game.persistence().has(kind.name())) {
                throw new IllegalStateException(kind.name() + " was saved, but is no longer marked as lasting");
            }
            Saves.State.Builder state = saved.getState().toBuilder();
            long amended = saved.getAmended();
            for (Saves.Amendment statePatch : saved.getAmendmentsList()) {
                state.addAllTimers(statePatch.getTimersList());
                amended = statePatch.getNumber();
            }
            PersistenceSchema.Loaded loaded = game.persistence().load(state.build(), kind.prototype());
            return RideSaves.readNpc(
                    saved.getId(),
                    saved.getState(),
                    GameplayState.fresh(
                            "",
                            GameplayState.Phase.PLAYING,
                            EncodedState.of(kind.number(), loaded.state()),
                            loaded.timers(),
                            new Visibility(saved.getExclusive(), saved.getListedList()),
                            PersistentRefs.of(loaded.edition()).withLastPatch(amended)));
        });
    }

    private KindRules kindOf(Saves.StateOrBuilder saved, boolean forPlayers) {
        return game.kinds()
                .named(saved.getKind())
                .filter(kind -> kind.isForPlayers() == forPlayers)
                .orElseThrow(() -> new IllegalStateException("it was saved as a " + saved.getKind() + ", and the game "
                        + game.name() + " has no such kind"));
    }
}
