package dev.plesio.server.game;

import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.saves.v1.Saves;
import org.jspecify.annotations.Nullable;

/** The saved forms of characters and NPCs. What cannot be loaded is logged with its cause, and left as it is. */
public final class Effigies {
    private final Gameplay game;
    private final Guard guard;

    public Effigies(Gameplay game, Guard guard) {
        this.game = game;
        this.guard = guard;
    }

    public boolean isLasting(Persona npc) {
        return game.lasting().has(game.kind(npc.sheet().kind()));
    }

    public Saves.State stateOf(Persona persona) {
        return game.lasting()
                .save(
                        game.kind(persona.sheet().kind()).prototype,
                        UnsafeByteOperations.unsafeWrap(persona.sheet().whole()),
                        persona.agenda(),
                        persona.belongings().edition());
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

    /** A character that is about to join, with what transactions have saved since its state was. */
    public @Nullable Persona player(String name, Saves.Character saved) {
        return guard.runUntimed("the loading of a character", () -> {
            Saves.State.Builder state = saved.getState().toBuilder();
            long amended = saved.getAmended();
            if (!saved.hasState()) {
                state.setVersion(game.edition().version());
            }
            for (Saves.Amendment amendment : saved.getAmendmentsList()) {
                if (amendment.getNumber() > saved.getAmended()
                        && (state.getKind().isEmpty() || state.getKind().equals(amendment.getKind()))) {
                    state.setKind(amendment.getKind()).setFields(Amendments.applied(amendment, state.getFields()));
                }
                amended = Math.max(amended, amendment.getNumber());
            }
            KindRules kind = state.getKind().isEmpty() ? game.kind(0) : kindOf(state, true);
            Lasting.Loaded loaded = game.lasting().load(state.build(), kind.prototype);
            return Persona.fresh(
                    name,
                    Persona.Phase.JOINING,
                    kind.number == 0 ? Sheet.BLANK : Sheet.of(kind.number, loaded.state()),
                    loaded.agenda(),
                    Visibility.EVERYONE,
                    Belongings.of(loaded.edition()).amendedTo(amended));
        });
    }

    public @Nullable Persona npc(Saves.Zone.Npc saved) {
        return guard.runUntimed("the loading of a " + saved.getState().getKind(), () -> {
            KindRules kind = kindOf(saved.getState(), false);
            if (!game.lasting().has(kind.name())) {
                throw new IllegalStateException(kind.name() + " was saved, but is no longer marked as lasting");
            }
            Lasting.Loaded loaded = game.lasting().load(saved.getState(), kind.prototype);
            return Persona.fresh(
                    "",
                    Persona.Phase.PLAYING,
                    Sheet.of(kind.number, loaded.state()),
                    loaded.agenda(),
                    new Visibility(saved.getExclusive(), saved.getListedList()),
                    Belongings.of(loaded.edition()));
        });
    }

    private KindRules kindOf(Saves.StateOrBuilder saved, boolean forPlayers) {
        return game.kindNamed(saved.getKind())
                .filter(kind -> kind.forPlayers == forPlayers)
                .orElseThrow(() -> new IllegalStateException("it was saved as a " + saved.getKind() + ", and the game "
                        + game.name() + " has no such kind"));
    }
}
