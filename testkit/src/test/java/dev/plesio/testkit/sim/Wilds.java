package dev.plesio.testkit.sim;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.game.Context;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Kind;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Stateful;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.world.Avatar;
import dev.plesio.testkit.wilds.Arrow;
import dev.plesio.testkit.wilds.Band;
import dev.plesio.testkit.wilds.Beast;
import dev.plesio.testkit.wilds.Cue;
import dev.plesio.testkit.wilds.Errand;
import dev.plesio.testkit.wilds.Grab;
import dev.plesio.testkit.wilds.Hit;
import dev.plesio.testkit.wilds.Ranger;
import dev.plesio.testkit.wilds.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A game whose rules are whatever each test says. Its messages are in {@code wilds.proto}. */
final class Wilds {
    /** With the default zones, this is a border between two nodes. */
    static final double BORDER_X = 128;

    /** The kinds, for a test to add rules to. */
    record Kinds(Rules rules, Kind<Player> rangers, Kind<Npc> beasts, Kind<Npc> arrows, GroupKind bands) {}

    /** What the rules have noted, in order. A real game must share nothing like this. */
    final List<String> log = new ArrayList<>();

    /** Each hit that has taken effect, by its number. */
    final List<Integer> hits = new ArrayList<>();

    private final List<BiFunction<Zone, Player, Verdict>> cues = new ArrayList<>();
    private final List<BiConsumer<Context, Stateful>> errands = new ArrayList<>();

    Setup setup() {
        return setup(kinds -> {});
    }

    Setup setup(Consumer<Kinds> more) {
        return Setup.DEFAULT.playing(rules -> {
            Kinds kinds = new Kinds(
                    rules,
                    rules.players(Ranger.class),
                    rules.npcs(Beast.class),
                    rules.npcs(Arrow.class),
                    rules.groups(Band.class));
            rules.onAction(
                    Cue.class, (zone, player, cue) -> cues.get(cue.getNumber()).apply(zone, player));
            kinds.rangers.on(Hit.class, (zone, player, hit) -> {
                hits.add(hit.getNumber());
                Ranger ranger = player.state(Ranger.class);
                player.setState(
                        ranger.toBuilder().setWounds(ranger.getWounds() + 1).build());
            });
            kinds.beasts.on(Hit.class, (zone, npc, hit) -> {
                hits.add(hit.getNumber());
                Beast beast = npc.state(Beast.class);
                npc.setState(beast.toBuilder().setWounds(beast.getWounds() + 1).build());
            });
            kinds.beasts.onQuestion(Grab.class, (zone, npc, grab) -> {
                npc.remove();
                return word(npc.state(Beast.class).getName());
            });
            kinds.rangers.on(Errand.class, this::run);
            kinds.beasts.on(Errand.class, this::run);
            kinds.bands.on(Errand.class, (group, errand) -> run(group, group, errand));
            rules.onNodeStart(this::clear);
            more.accept(kinds);
        });
    }

    /** Forgets the run with the previous seed. */
    private void clear() {
        log.clear();
        hits.clear();
    }

    Cue cue(BiFunction<Zone, Player, Verdict> rule) {
        cues.add(rule);
        return Cue.newBuilder().setNumber(cues.size() - 1).build();
    }

    /** A message that runs a rule for its recipient. */
    <S extends Stateful> Errand errand(Class<S> recipient, BiConsumer<Context, S> rule) {
        errands.add((context, subject) -> rule.accept(context, recipient.cast(subject)));
        return Errand.newBuilder().setNumber(errands.size() - 1).build();
    }

    /** Sends an action with this rule, and does not wait. */
    Action begin(SimPlayer player, BiFunction<Zone, Player, Verdict> rule) {
        return player.client().messages().send(cue(rule));
    }

    /** Runs a rule for a player, and returns what it has found. */
    <T> T ask(Simulation sim, SimPlayer player, BiFunction<Zone, Player, T> rule) {
        List<T> found = new ArrayList<>();
        Action action = await(sim, begin(player, (zone, self) -> {
            found.add(rule.apply(zone, self));
            return Verdict.accept();
        }));
        if (action.status() != Action.Status.ACCEPTED) {
            throw new AssertionError(action.toString());
        }
        return found.get(0);
    }

    void act(Simulation sim, SimPlayer player, BiConsumer<Zone, Player> rule) {
        ask(sim, player, (zone, self) -> {
            rule.accept(zone, self);
            return true;
        });
    }

    /** Returns its id. */
    long spawn(Simulation sim, SimPlayer by, Message state, Vec3 position, Consumer<Npc> then) {
        return ask(sim, by, (zone, player) -> {
            Npc npc = zone.spawn(state, position);
            then.accept(npc);
            return npc.id();
        });
    }

    static Action await(Simulation sim, Action action) {
        sim.runUntil(() -> action.status() != Action.Status.PENDING);
        return action;
    }

    static <S extends Message> S stateOf(Simulation sim, long id, Class<S> kind) {
        return Prototypes.parse(
                        kind,
                        ByteString.copyFrom(avatarOf(sim, id).persona().sheet().whole()))
                .orElseThrow();
    }

    static Vec3 positionOf(Simulation sim, long id) {
        return avatarOf(sim, id).track(sim.world()).positionAt(sim.nowMs());
    }

    /** Runs until it is in a zone. */
    static Avatar avatarOf(Simulation sim, long id) {
        sim.runUntil(() -> sim.owned(id).isPresent());
        return sim.owned(id).orElseThrow();
    }

    static List<Avatar> npcs(Simulation sim) {
        return sim.owned().stream().filter(Avatar::isNpc).toList();
    }

    static Beast beast(String name) {
        return Beast.newBuilder().setName(name).build();
    }

    static Hit hit(int number) {
        return Hit.newBuilder().setNumber(number).build();
    }

    static Word word(String text) {
        return Word.newBuilder().setText(text).build();
    }

    private void run(Context context, Stateful subject, Errand errand) {
        errands.get(errand.getNumber()).accept(context, subject);
    }
}
