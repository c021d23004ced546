package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.game.Game;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Visibility;
import dev.plesio.game.Zone;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Agenda;
import dev.plesio.server.game.Gait;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.NpcIds;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Footholds;
import dev.plesio.server.world.ToZone;
import dev.plesio.testkit.sim.cue.Cue;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A game with a way in for its test. The server has no such door, so the test's own rules run as any others do: each
 * kind gets one more rule, for a {@link Cue}.
 */
public final class Backstage implements Game {
    private final Game game;
    private final GroupLedger groups = new GroupLedger();
    private Rules.@Nullable EntityRule<Subject> cued;

    /** These are also the ids of ushers. Those of real players are hashes of their names. */
    private long cues;

    public Backstage(Game game) {
        this.game = game;
    }

    /** Whether the rule with this name in a {@link RuleLog} is a test's own. */
    public static boolean isCue(String rule) {
        return rule.contains(Cue.getDescriptor().getFullName());
    }

    public GroupLedger groups() {
        return groups;
    }

    @Override
    public void define(Rules rules) {
        game.define((Rules) Proxy.newProxyInstance(
                Rules.class.getClassLoader(),
                new Class<?>[] {Rules.class},
                (proxy, method, arguments) -> passOn(rules, method, arguments)));
        rules.npcs(Cue.class).on(Cue.class, (zone, stagehand, cue) -> {
            stagehand.remove();
            perform(zone, stagehand);
        });
        rules.onLeave((zone, player) -> {
            if (isUsher(player)) {
                zone.send(zone.spawn(Cue.getDefaultInstance(), player.position()), Cue.getDefaultInstance());
            }
        });
    }

    /** Runs the simulation until the rule has run for an entity. */
    public void runFor(Simulation sim, long id, Rules.EntityRule<Subject> rule) {
        Avatar avatar = sim.owned(id).or(() -> sim.cluster.transit.find(id)).orElseThrow();
        if (avatar.persona().sheet().kind() == 0) {
            throw new IllegalStateException("a rule can run for a player only if the game declares a kind of player");
        }
        NpcIds ids =
                new NpcIds(avatar.zone(), sim.cluster.rules.info(avatar.zone().world()));
        Mailbox keeper = avatar.isNpc() ? new Mailbox.OfZone(ids.keeperOf(id)) : new Mailbox.OfPlayer(id);
        Shipment cue = new Shipment(keeper, new Parcel.Note(id, Packed.of(Cue.getDefaultInstance()), null));
        cued = rule;
        sim.cluster.zones.deliver(avatar.zone(), new Carriage.Performed(cue));
        sim.runUntil(() -> cued == null
                || sim.owned(id).or(() -> sim.cluster.transit.find(id)).isEmpty());
        requirePerformed("entity " + id + " was gone before the test's rule could run");
    }

    /**
     * Runs the rule at a position in the main world, at once. A zone runs rules only for entities, and the one rule that
     * it runs for an entity that it never had is {@code onLeave}. So an usher leaves there, and spawns a stagehand, which
     * takes the cue and is gone again before any other rule can find it.
     */
    public void runAt(Simulation sim, Vec3 position, Rules.ZoneRule rule) {
        if (!sim.world().terrain().contains(position)) {
            throw new IllegalArgumentException(position + " is outside the world");
        }
        ZoneKey zone = sim.world().grid().zoneAt(position);
        Persona persona = new Persona(
                0,
                "usher",
                Persona.Phase.PLAYING,
                Sheet.BLANK,
                Persona.Lists.NONE,
                Line.PLAIN,
                new Persona.Sent(0, List.of(), List.of()),
                Visibility.NOBODY,
                Agenda.EMPTY,
                Gait.STILL,
                Senses.NONE);
        Verified standing = Verified.fresh(
                Motion.standing(sim.nowMs(), position).rounded(), sim.world().rules());
        Avatar usher = new Avatar(++cues, sim.nowMs(), zone, standing, Footholds.USUAL, 0, null, persona);
        cued = (turn, stagehand) -> rule.run(turn);
        sim.cluster.zones.deliver(zone, new ToZone.StayAwake(true));
        sim.cluster.zones.deliver(zone, new ToZone.Remove(usher.id(), usher.epoch(), usher));
        requirePerformed("the zone at " + position + " is too full to run the test's rule");
    }

    /** A proxy, so that {@link Rules} can grow without a change here. */
    @SuppressWarnings("unchecked") // It is the type of onLeave's one parameter.
    private @Nullable Object passOn(Rules rules, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("onLeave")) {
            Rules.EntityRule<Player> rule = (Rules.EntityRule<Player>) arguments[0];
            rules.onLeave((zone, player) -> {
                if (!isUsher(player)) {
                    rule.run(zone, player);
                }
            });
            return null;
        }
        Object result;
        try {
            result = method.invoke(rules, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        if (result instanceof Kind<?> kind) {
            kind.on(Cue.class, (zone, entity, cue) -> perform(zone, entity));
        }
        return result instanceof GroupKind kind
                ? groups.watch(((Class<?>) arguments[0]).asSubclass(Message.class), kind)
                : result;
    }

    private boolean isUsher(Player player) {
        return player.id() == cues;
    }

    private void perform(Zone zone, Subject entity) {
        Rules.EntityRule<Subject> rule = Objects.requireNonNull(cued);
        cued = null;
        rule.run(zone, entity);
    }

    private void requirePerformed(String otherwise) {
        if (cued != null) {
            cued = null;
            throw new AssertionError(otherwise);
        }
    }
}
