package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Effigies;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.saves.v1.Saves;
import org.jspecify.annotations.Nullable;

/** Makes the avatar with which a character comes into the world. */
final class Arrivals {
    private Arrivals() {}

    /** What is remembered of its last avatar carries over, so that logging in again resets nothing of the verifier's. */
    static Avatar of(
            ToPlayer.Attach login,
            Saves.Character saved,
            Persona loaded,
            @Nullable Avatar last,
            WorldRules rules,
            long nowMs) {
        long id = login.pass().character();
        Vec3 asked = login.pass().isResume() && saved.hasPose() ? null : login.spawn();
        boolean returns = asked == null && canReturn(saved, rules, nowMs);
        Motion standing = returns
                ? Effigies.standing(saved.getPose(), nowMs)
                : Motion.standing(nowMs, asked != null ? asked : rules.spawns().placeFor(id))
                        .rounded();
        ZoneKey zone = rules.info()
                .grid()
                .zoneAt(standing.position())
                .in(returns ? new WorldKey(saved.getMap(), saved.getInstance()) : WorldKey.MAIN);
        Packed greeting = login.pass().greeting();
        Persona persona = (greeting == null ? loaded : loaded.greeted(greeting))
                .connected(login.line(), last == null ? null : last.persona());
        if (last == null) {
            return new Avatar(
                    id, nowMs, zone, Verified.fresh(standing, rules.info().rules()), Footholds.USUAL, 0, null, persona);
        }
        Verified before = last.verified();
        Verified carried = new Verified(standing, before.distanceLeftM(), before.climbLeftM(), before.correction());
        return new Avatar(id, last.epoch(), zone, carried, last.footholds(), last.lastCommand(), null, persona)
                .handedTo(zone, nowMs);
    }

    /** Its map may have been changed, or taken away. */
    private static boolean canReturn(Saves.Character saved, WorldRules rules, long nowMs) {
        Vec3 position = Effigies.standing(saved.getPose(), nowMs).position();
        return saved.hasPose()
                && position.z() <= rules.info().rules().maxHeightM()
                && rules.atlas().charts().stream()
                        .anyMatch(chart -> chart.name().equals(saved.getMap())
                                && chart.terrain().isOpen(position));
    }
}
