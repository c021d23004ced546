package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.World;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.States;
import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A player during a rule: its lists, and the verdicts that its client is to get. */
final class PlayerDraft extends Draft implements Player {
    private static final int MAX_FOLLOWED = 256;
    private static final int MAX_CHANNELS = 32;
    private static final int MAX_REASON_CHARACTERS = 256;

    /** The answer to a transaction comes first, also if that is that nobody knows. */
    private static final Duration TRANSACTION_LIMIT = Duration.ofMinutes(1);

    private final List<Wire.Verdict.Builder> verdicts = new ArrayList<>(0);
    private Persona.Lists lists;
    private Line line;

    PlayerDraft(ZoneTurn turn, Body body, long action, long atMs) {
        super(turn, body, action, atMs);
        this.lists = before.lists();
        this.line = before.line();
    }

    @Override
    public String name() {
        return before.name();
    }

    @Override
    public Holdings holdings() {
        return Holdings.of(before.belongings().purse().toWire());
    }

    @Override
    public Vec3 spawnPoint() {
        return turn.stage.spawnPoints.apply(id());
    }

    @Override
    public void teleport(World destination, Vec3 position) {
        Realm realm = Realm.of(new WorldKey(destination.map(), destination.instanceName()), turn.stage);
        boolean here = realm.key().equals(turn.stage.key.world());
        teleport(
                realm.key(), here ? turn.stage.world().terrain() : realm.chart().terrain(), position);
    }

    @Override
    public boolean decide(Verdict verdict) {
        if (verdict.deferral().isPresent()) {
            throw new IllegalArgumentException("a verdict can be deferred only once");
        }
        Optional<Agenda.Deferred> waiting = takeDeferred();
        waiting.ifPresent(action -> {
            MessageType type = turn.game.type(action.saying().route());
            give(verdict, type.route(), type.parse(action.saying().payload()).orElseThrow(), action.saying());
        });
        return waiting.isPresent();
    }

    @Override
    public List<Long> following() {
        return lists.following();
    }

    @Override
    public void follow(long player) {
        if (player == 0 || player == id() || NpcIds.isNpc(player)) {
            throw new IllegalArgumentException("a player can follow only another player");
        }
        setLists(plus(following(), player, MAX_FOLLOWED, "remote"), channels());
    }

    @Override
    public void unfollow(long player) {
        setLists(minus(following(), player), channels());
    }

    @Override
    public List<String> channels() {
        return lists.channels();
    }

    @Override
    public void join(String channel) {
        setLists(following(), plus(channels(), Letters.checked(channel), MAX_CHANNELS, "global"));
    }

    @Override
    public void leave(String channel) {
        setLists(following(), minus(channels(), channel));
    }

    /** The zone offers the client a new footing. */
    @Override
    void changeSpeed() {}

    void restate(Line newLine) {
        change();
        line = newLine;
    }

    /** Acts on the verdict on the action that this rule is for, and passes the message on if it is accepted. */
    void give(Verdict verdict, Wire.Route route, Message message, Saying saying) {
        Optional<Duration> deferral = verdict.deferral();
        if (deferral.isPresent()) {
            defer(deferral.get(), saying);
            return;
        }
        Wire.Verdict.Builder answer = Wire.Verdict.newBuilder().setCommand(schedule.action);
        verdict.reply().ifPresent(reply -> answer.setReply(turn.letters.fromRules(reply, Wire.Scope.SCOPE_PRIVATE)));
        Message accepted = verdict.rewritten().orElse(message);
        if (!turn.game.routeOf(accepted).equals(route)) {
            throw new IllegalArgumentException("a " + route.getName() + " can be rewritten only as the same type");
        }
        if (verdict.refusal().isPresent()) {
            String reason = verdict.refusal().get();
            tell(answer.setRefusal(Refusal.REFUSAL_BY_RULE)
                    .setReason(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS))));
        } else if (verdict.transaction().isPresent()) {
            turn.transact(verdict.transaction().get(), saying.occasion(id(), schedule.action), answer.build());
            defer(
                    TRANSACTION_LIMIT,
                    saying.with(
                            turn.letters.delivery(route, accepted).getPayload().toByteArray()));
        } else {
            accept(route, accepted, saying, answer);
        }
    }

    /** Gives the verdict that has waited for a transaction. */
    void conclude(Answer<Wire.Verdict> answer) {
        if (answer.outcome() == Answer.Outcome.UNKNOWN) {
            refuseDeferred(Refusal.REFUSAL_TIMED_OUT);
        } else if (answer.outcome() != Answer.Outcome.DONE) {
            decide(Verdict.refuse(answer.reason()));
        } else {
            takeDeferred().map(Agenda.Deferred::saying).ifPresent(saying -> {
                MessageType type = turn.game.type(saying.route());
                accept(type.route(), type.parse(saying.payload()).orElseThrow(), saying, answer.question().toBuilder());
            });
        }
    }

    private void defer(Duration limit, Saying saying) {
        schedule.agenda =
                schedule.agenda.plus(new Agenda.Deferred(schedule.action, turn.nowMs() + limit.toMillis(), saying));
    }

    private void accept(Wire.Route route, Message message, Saying saying, Wire.Verdict.Builder answer) {
        relay(route, message, saying);
        if (route.getImportant() || answer.hasReply()) {
            tell(answer.setTimeMs(saying.startMs()));
        }
    }

    /** Refuses the action that waits for this rule, if one does. */
    void refuseDeferred(Refusal refusal) {
        takeDeferred()
                .ifPresent(action -> tell(
                        Wire.Verdict.newBuilder().setCommand(action.command()).setRefusal(refusal)));
    }

    void tell(Wire.Verdict.Builder verdict) {
        change();
        verdicts.add(verdict);
    }

    List<Wire.Verdict.Builder> verdicts() {
        return verdicts;
    }

    void dispatch(Letter letter, List<Long> players, @Nullable String channel) {
        Dispatch dispatch = new Dispatch(numbered(letter), players, channel);
        spend(dispatch.bytes());
        sent = sent.plus(dispatch);
    }

    /** The new state and the verdict go in one letter, so that no client has only one of them. */
    @Override
    Body finish() {
        List<Wire.Notice.Builder> notices = new ArrayList<>(0);
        if (before.joining()) {
            change();
        } else if (!Arrays.equals(sheet.forOwner(), before.sheet().forOwner())) {
            notices.add(Wire.Notice.newBuilder()
                    .setOwnState(States.change(before.sheet().ownersView(), sheet.ownersView())));
        }
        verdicts.forEach(verdict -> notices.add(Wire.Notice.newBuilder().setVerdict(verdict)));
        if (!notices.isEmpty()) {
            Letter letter = turn.letters.of(verdicts.isEmpty() ? Letter.Kind.OTHER : Letter.Kind.VERDICT, notices);
            sent = sent.plus(new Dispatch(numbered(letter), List.of(id()), null));
        }
        return body(before.isSettling() ? Persona.Phase.SETTLING : Persona.Phase.PLAYING, lists, line);
    }

    private Optional<Agenda.Deferred> takeDeferred() {
        turn.requireUnderWay();
        Optional<Agenda.Deferred> waiting = schedule.agenda.deferred().stream()
                .filter(action -> action.command() == schedule.action)
                .findFirst();
        schedule.agenda = schedule.agenda.withoutDeferred(schedule.action);
        return waiting;
    }

    private void relay(Wire.Route route, Message message, Saying saying) {
        if (route.getScope() == Wire.Scope.SCOPE_PRIVATE) {
            return;
        }
        Letter letter = turn.letters.of(turn.letters
                .delivery(route, message)
                .setSender(id())
                .setTimeMs(saying.startMs())
                .setChannel(saying.channel())
                .setSerial(saying.serial()));
        if (route.getScope() == Wire.Scope.SCOPE_LOCAL) {
            utter(letter, route, saying.reached());
        } else if (route.getScope() == Wire.Scope.SCOPE_REMOTE) {
            dispatch(letter, saying.to() == 0 ? following() : List.of(saying.to()), null);
        } else if (route.getScope() == Wire.Scope.SCOPE_GLOBAL) {
            dispatch(letter, List.of(), saying.channel());
        }
    }

    private void setLists(List<Long> following, List<String> channels) {
        change();
        lists = new Persona.Lists(following, channels);
    }

    private static <T> List<T> plus(List<T> list, T member, int max, String listName) {
        if (list.contains(member)) {
            return list;
        }
        if (list.size() >= max) {
            throw new IllegalStateException("a " + listName + " list holds at most " + max);
        }
        return Stream.concat(list.stream(), Stream.of(member)).toList();
    }

    private static <T> List<T> minus(List<T> list, T member) {
        return list.stream().filter(other -> !other.equals(member)).toList();
    }
}
