package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.PartialStates;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.LiftPermits;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.rules.definition.EncodedAnswer;
import dev.plesio.server.core.rules.definition.MessageType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The draft of a player's avatar, with its broadcast lists and the verdicts for its client. */
public final class PlayerDraft extends EntityDraft implements Player {
    private static final int MAX_FOLLOWED = 256;
    private static final int MAX_CHANNELS = 32;
    private static final int MAX_REASON_CHARACTERS = 256;

    /** Longer than the timeout of a question, so the transaction's answer always comes first, even if it is UNKNOWN. */
    private static final Duration TRANSACTION_LIMIT = Duration.ofMinutes(1);

    final List<Wire.Verdict.Builder> verdicts = new ArrayList<>(0);

    PlayerDraft(ZoneRuleContext context, RuleEntity entity, long action, long atMs) {
        super(context, entity, action, atMs);
        if (encodedState.kind() == 0) {
            encodedState = context.game.kinds().initialPlayerState();
        }
    }

    @Override
    public void allowFlying(boolean allowed) {
        markChanged();
        locomotion = locomotion.with(LiftPermits.withFlying(
                locomotion.permits(), allowed, nowMs() + worldInfo().rules().maxAgeMs()));
    }

    @Override
    public void allowSwimming(boolean allowed) {
        markChanged();
        locomotion = locomotion.with(LiftPermits.withSwimming(
                locomotion.permits(), allowed, nowMs() + worldInfo().rules().maxAgeMs()));
    }

    @Override
    public String name() {
        return before.name();
    }

    @Override
    public void openHoldings(Entity npc) {
        if (npc.isPlayer() || !context.environment.lasts(npc)) {
            throw new IllegalArgumentException("only a lasting NPC outside an instance has an inventory to open");
        }
        markChanged();
        GameplayState.Opened opened =
                new GameplayState.Opened(npc.id(), context.environment.trackerOf(npc.id()), nowMs());
        lists = new GameplayState.Lists(following(), channels(), opened);
    }

    @Override
    public boolean closeHoldings() {
        boolean wasOpen = lists.opened() != null;
        markChanged();
        lists = new GameplayState.Lists(following(), channels(), null);
        return wasOpen;
    }

    @Override
    public Vec3 spawnPoint() {
        return context.environment.config.spawnPoints().placeFor(id());
    }

    @Override
    public void teleport(World destination, Vec3 position) {
        teleport(new WorldKey(destination.map(), destination.instanceName()), position);
    }

    @Override
    public void drive(Entity carrier, String seat) {
        if (carrier.isPlayer()) {
            throw new IllegalArgumentException("only an NPC can be driven");
        }
        askForSeat(carrier, seat, true);
    }

    @Override
    public boolean decide(Verdict verdict) {
        if (verdict.deferral().isPresent() && verdict.request().isEmpty()) {
            throw new IllegalArgumentException("a verdict can be deferred only once");
        }
        Optional<ClientAction> waiting = takeDeferred();
        waiting.ifPresent(action -> applyVerdict(verdict, messageOf(action), action));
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
        setLists(following(), plus(channels(), RuleContext.checkedChannel(channel), MAX_CHANNELS, "global"));
    }

    @Override
    public void leave(String channel) {
        setLists(following(), minus(channels(), channel));
    }

    void setConnectionInfo(ConnectionInfo newInfo) {
        markChanged();
        connectionInfo = newInfo;
    }

    /** Applies a rule's verdict on the current action. An accepted action is relayed to its recipients. */
    void applyVerdict(Verdict verdict, Message message, ClientAction action) {
        if (verdict.deferral().isPresent()) {
            defer(verdict.deferral().get(), action);
            verdict.request()
                    .ifPresent(request -> context.ask(
                            request,
                            Wire.Verdict.newBuilder().setCommand(command).build()));
            return;
        }
        Wire.Verdict.Builder answer = Wire.Verdict.newBuilder().setCommand(command);
        verdict.reply().ifPresent(reply -> answer.setReply(context.delivery(reply, Wire.Scope.SCOPE_PRIVATE)));
        MessageType type = context.game.type(action.route());
        String name = type.name();
        Message accepted = verdict.rewritten().orElse(message);
        if (!accepted.getDescriptorForType().getFullName().equals(name)) {
            throw new IllegalArgumentException("a " + name + " can be rewritten only as the same type");
        }
        if (verdict.refusal().isPresent()) {
            String reason = verdict.refusal().get();
            addVerdict(answer.setRefusal(Refusal.REFUSAL_BY_RULE)
                    .setReason(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS))));
        } else if (verdict.transaction().isPresent()) {
            if (newSeatRequest() != null) {
                throw new IllegalStateException("an action cannot wait for both a seat and a transaction, since either"
                        + " could be refused alone. Charge the fare in onMount, and dismount if that is refused.");
            }
            context.transact(verdict.transaction().get(), action.idempotencyKey(id(), command), answer.build());
            defer(
                    TRANSACTION_LIMIT,
                    action.with(type.delivery(accepted).getPayload().toByteArray()));
        } else if (awaitSeat(answer)) {
            defer(
                    TRANSACTION_LIMIT,
                    action.with(type.delivery(accepted).getPayload().toByteArray()));
        } else {
            accept(accepted, action, answer);
        }
    }

    /** Gives the verdict that was waiting for a transaction, a request or a seat. */
    public void finishVerdict(EncodedAnswer<Wire.Verdict> answer) {
        switch (answer.outcome()) {
            case DONE -> takeDeferred().ifPresent(action -> accept(messageOf(action), action, verdictOf(answer)));
            case UNKNOWN -> refuseDeferred(Refusal.REFUSAL_TIMED_OUT);
            case GONE -> decide(Verdict.refuse("gone"));
            case REFUSED, REPEATED -> decide(Verdict.refuse(answer.reason()));
            case FAILED -> {
                if (answer.reason().isEmpty()) {
                    refuseDeferred(Refusal.REFUSAL_RULE_FAILED);
                } else {
                    decide(Verdict.refuse(answer.reason()));
                }
            }
        }
    }

    private Wire.Verdict.Builder verdictOf(EncodedAnswer<Wire.Verdict> answer) {
        Wire.Verdict.Builder verdict = answer.question().toBuilder();
        EncodedMessage reply = answer.encoded();
        if (reply == null) {
            return verdict;
        }
        Message parsed =
                context.game.typeNamed(reply.type()).parse(reply.encoded()).orElseThrow();
        return verdict.setReply(context.delivery(parsed, Wire.Scope.SCOPE_PRIVATE));
    }

    /** If this rule has asked for a seat, has the carrier's answer give this verdict, and returns true. */
    private boolean awaitSeat(Wire.Verdict.Builder verdict) {
        Riding.Request request = newSeatRequest();
        if (request == null) {
            return false;
        }
        long question = Objects.requireNonNull(context.await(EncodedMessage.of(verdict.build())))
                .question();
        return setRiding(locomotion.riding().with(new Riding.Request(request.link(), question, false)));
    }

    /** The seat that this rule has asked for, if any. */
    private Riding.@Nullable Request newSeatRequest() {
        Riding.Request request = locomotion.riding().request();
        return Objects.equals(request, before.riding().request()) ? null : request;
    }

    private Message messageOf(ClientAction action) {
        return context.game.parse(action.route(), action.payload()).orElseThrow();
    }

    private void defer(Duration limit, ClientAction action) {
        timers = timers.plus(new PendingTimers.Deferred(command, nowMs() + limit.toMillis(), action));
    }

    private void accept(Message message, ClientAction action, Wire.Verdict.Builder answer) {
        MessageType type = context.game.type(action.route());
        if (type.route().getScope() != Wire.Scope.SCOPE_PRIVATE) {
            relay(type.route(), type.delivery(message), action);
        }
        if (type.route().getImportant() || answer.hasReply()) {
            addVerdict(answer.setTimeMs(action.startMs()));
        }
    }

    /** Refuses the deferred action that this rule belongs to, if there is one. */
    void refuseDeferred(Refusal refusal) {
        if (takeDeferred().isPresent()) {
            addVerdict(Wire.Verdict.newBuilder().setCommand(command).setRefusal(refusal));
        }
    }

    void addVerdict(Wire.Verdict.Builder verdict) {
        markChanged();
        verdicts.add(verdict);
    }

    void queueMessage(ClientMessage clientMessage, List<Long> players, @Nullable String channel) {
        PendingClientMessage pending =
                new PendingClientMessage(sequenced(clientMessage), players, channel, context.rule);
        countSentBytes(pending.bytes());
        sent = sent.plus(pending);
    }

    /** Puts the new state and the verdicts in one client message, so the client never has one without the other. */
    @Override
    RuleEntity finish() {
        List<Wire.Notice.Builder> notices = new ArrayList<>(0);
        if (before.joining()) {
            markChanged();
        } else if (!Arrays.equals(encodedState.forOwner(), before.encodedState().forOwner())) {
            notices.add(Wire.Notice.newBuilder()
                    .setOwnState(PartialStates.change(before.encodedState().ownersView(), encodedState.ownersView())));
        }
        verdicts.forEach(verdict -> notices.add(Wire.Notice.newBuilder().setVerdict(verdict)));
        if (!notices.isEmpty()) {
            ClientMessage.Kind kind = verdicts.isEmpty() ? ClientMessage.Kind.OTHER : ClientMessage.Kind.VERDICT;
            ClientMessage clientMessage =
                    ClientMessage.of(kind, context.arrivalMs, notices.toArray(Wire.Notice.Builder[]::new));
            sent = sent.plus(new PendingClientMessage(sequenced(clientMessage), List.of(id()), null, ""));
        }
        return super.finish();
    }

    private Optional<ClientAction> takeDeferred() {
        context.requireUnderWay();
        for (PendingTimers.Deferred waiting : timers.deferred()) {
            if (waiting.command() == command) {
                timers = timers.withoutDeferred(command);
                return Optional.of(waiting.action());
            }
        }
        return Optional.empty();
    }

    private void relay(Wire.Route route, Wire.Delivery.Builder delivery, ClientAction action) {
        delivery.setSender(id())
                .setTimeMs(action.startMs())
                .setChannel(action.channel())
                .setSerial(action.serial());
        if (route.getScope() == Wire.Scope.SCOPE_LOCAL) {
            emitLocalEvent(delivery, route, action.reached());
        } else if (route.getScope() == Wire.Scope.SCOPE_REMOTE) {
            queueMessage(context.clientMessage(delivery), action.to() == 0 ? following() : List.of(action.to()), null);
        } else {
            queueMessage(context.clientMessage(delivery), List.of(), action.channel());
        }
    }

    private void setLists(List<Long> following, List<String> channels) {
        markChanged();
        lists = new GameplayState.Lists(following, channels, lists.opened());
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
