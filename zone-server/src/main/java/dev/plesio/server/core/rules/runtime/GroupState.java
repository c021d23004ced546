package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Group;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.WorldKind;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.Cause;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.PaidTimers;
import dev.plesio.server.core.persistence.PersistenceSchema;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.GroupRules;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.worldstate.WorldStateGate;
import dev.plesio.server.saves.v1.Saves;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One group's fields, members and timers. It runs the group's rules on a draft of them. */
public final class GroupState {
    /** Stands for the rule's name in an update that no rule has caused. */
    private static final String RESENT = "a group's update";

    private static final int MAX_MEMBERS = 1_024;

    public static final class State {
        private EncodedState encodedState = EncodedState.BLANK;
        private List<Long> members = List.of();
        private PendingTimers timers = PendingTimers.EMPTY;
        private Inventory inventory = Inventory.EMPTY;
        /** The version of the game that the fields are in, or -1 until the group has begun. */
        private int edition = -1;
        /** The attempt ids of the latest transactions whose state patches have been applied. */
        private List<Long> attempts = List.of();
        /** How many state patches have been applied since the group was loaded. */
        private long amended;

        /** The latest of them, each under its place in that count. */
        private List<Saves.Amendment> latest = List.of();
    }

    /** What a checkpoint keeps of the state. The inventory is the store's. */
    public record Contents(
            EncodedState fields, List<Long> members, PendingTimers timers, int edition, List<Long> attempts) {}

    private final State state;
    private final WorldConfig config;
    private final GameDefinition game;
    private final ActorAddress.OfGroup key;
    private final RuleSandbox sandbox;
    private final Quotas quotas;
    private final WorldStateGate worldStates;
    /** Seeded anew on each node. */
    private final transient RandomGenerator random;

    private final Handlers<Group> handlers;

    public GroupState(
            State state,
            WorldConfig config,
            ActorAddress.OfGroup key,
            RuleSandbox sandbox,
            Quotas quotas,
            WorldStateGate worldStates,
            RandomGenerator random) {
        this.state = state;
        this.config = config;
        this.game = config.game();
        this.key = key;
        this.sandbox = sandbox;
        this.quotas = quotas;
        this.worldStates = worldStates;
        this.random = random;
        this.handlers = game.kinds()
                .groupNamed(key.kind())
                .map(GroupRules::handlers)
                .orElseGet(() -> new Handlers<>(key.kind()));
        if (state.edition < 0) {
            state.edition = game.manifest().version();
        }
    }

    public boolean isPersistent() {
        return game.persistence().has(key.kind());
    }

    /** Returns false, with the cause logged, if this version of the game cannot load the save. */
    public boolean load(byte[] save) {
        return Boolean.TRUE.equals(sandbox.runUntimed("the loading of the group " + key.kind(), () -> {
            Saves.Group saved = Saves.Group.parseFrom(save);
            PersistenceSchema.Loaded loaded = game.persistence().load(saved.getState(), prototype());
            state.encodedState = EncodedState.of(0, loaded.state());
            state.timers = loaded.timers();
            state.edition = loaded.edition();
            state.members = List.copyOf(saved.getMembersList());
            state.attempts = List.copyOf(saved.getAttemptsList());
            return true;
        }));
    }

    public Contents contents() {
        return new Contents(state.encodedState, state.members, state.timers, state.edition, state.attempts);
    }

    public void restore(Contents contents) {
        state.encodedState = contents.fields;
        state.members = contents.members;
        state.timers = contents.timers;
        state.edition = contents.edition;
        state.attempts = contents.attempts;
    }

    /** Its save, with the fields of a transaction if there are any. */
    public byte[] save(@Nullable EncodedMessage patching) {
        ByteString fields = ByteString.copyFrom(state.encodedState.whole());
        List<Long> included = state.attempts;
        PendingTimers timers = state.timers;
        Saves.Amendment statePatch = patching == null ? null : StatePatches.unpack(patching);
        if (statePatch != null && !state.attempts.contains(statePatch.getAttempt())) {
            fields = StatePatches.applied(statePatch, decoded()).toByteString();
            included = StatePatches.remember(state.attempts, statePatch.getAttempt());
            timers = PaidTimers.with(timers, statePatch.getTimersList());
        }
        return Saves.Group.newBuilder()
                .setState(game.persistence().save(prototype(), fields, timers, state.edition))
                .addAllMembers(state.members)
                .addAllAttempts(included)
                .build()
                .toByteArray();
    }

    /** Why a transaction cannot commit with these fields, or null if it can. */
    public @Nullable String refusalOf(EncodedMessage patching) {
        Saves.Amendment statePatch = StatePatches.unpack(patching);
        return state.attempts.contains(statePatch.getAttempt())
                ? null
                : StatePatches.refusalOf(statePatch, state.latest, decoded(), state.timers, state.amended);
    }

    /** Takes the fields that a transaction has saved, unless it has them already. */
    public Effects amend(EncodedMessage patching, long nowMs) {
        Saves.Amendment statePatch = StatePatches.unpack(patching);
        if (state.attempts.contains(statePatch.getAttempt())) {
            return new Effects();
        }
        state.attempts = StatePatches.remember(state.attempts, statePatch.getAttempt());
        Saves.Amendment numbered =
                statePatch.toBuilder().setNumber(++state.amended).build();
        state.latest = Stream.concat(state.latest.stream(), Stream.of(numbered))
                .skip(state.latest.size() < StatePatches.KEPT ? 0 : 1)
                .toList();
        state.timers = PaidTimers.with(state.timers, statePatch.getTimersList());
        Function<Group, Verdict> apply = group -> {
            group.setState(StatePatches.applied(statePatch, decoded()));
            return Verdict.accept();
        };
        return run(new Handlers.Step<>(state.timers, "the saving of " + key.kind(), 0, 0, null, apply), nowMs);
    }

    /** Takes the inventory if it is newer, and returns the updates for the members. */
    public List<Envelope> updateInventory(Inventory held, long nowMs) {
        if (held.version() <= state.inventory.version()) {
            return List.of();
        }
        state.inventory = held;
        return updatesFor(state.members, true, RESENT, nowMs);
    }

    /** The group's state for one player, if that is a member. */
    public List<Envelope> updateFor(long player, long nowMs) {
        return state.members.contains(player) ? updatesFor(List.of(player), true, RESENT, nowMs) : List.of();
    }

    public Inventory inventory() {
        return state.inventory;
    }

    public Effects take(ActorMessage.ForRule content, long nowMs) {
        return run(handlers.take(state.timers, content), nowMs);
    }

    /** Acts on the first timer or time limit that is up. */
    public Effects takeDue(long nowMs) {
        Handlers.Step<Group> step = handlers.due(state.timers, nowMs);
        return step == null ? new Effects() : run(step, nowMs);
    }

    /** Runs a start rule or a scheduled rule of a world-wide state. Null if it fails. */
    public @Nullable Effects attempt(String name, long cause, boolean starting, WorldKind.Rule rule, long nowMs) {
        GroupRuleContext context = new GroupRuleContext(cause, nowMs);
        context.starting = starting;
        return context.attempt(name, null, group -> {
            rule.run(group);
            return Verdict.accept();
        });
    }

    public EncodedState encodedState() {
        return state.encodedState;
    }

    public List<Long> members() {
        return state.members;
    }

    public long dueMs() {
        return state.timers.dueMs();
    }

    /** Whether it is as a group that has not begun. */
    public boolean isEmpty() {
        return state.encodedState.whole().length == 0 && state.members.isEmpty() && dueMs() == Long.MAX_VALUE;
    }

    private Message decoded() {
        return decode(state.encodedState);
    }

    public Message decode(EncodedState fields) {
        return fields.message().as(prototype().getClass());
    }

    private Message prototype() {
        return game.kinds().groupNamed(key.kind()).orElseThrow().prototype();
    }

    private List<Envelope> updatesFor(List<Long> players, boolean member, String rule, long nowMs) {
        Wire.Group.Builder view =
                Wire.Group.newBuilder().setKind(key.kind()).setName(key.name()).setRemoved(!member);
        if (member) {
            view.addAllMembers(state.members)
                    .setFields(state.encodedState.ownersView().getFields())
                    .setHoldings(state.inventory.toWire());
        }
        ClientMessage notice = ClientMessage.of(
                ClientMessage.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setGroup(view));
        ActorMessage.Content content = new ActorMessage.GroupUpdate(key, member, notice, rule);
        return players.stream()
                .map(player -> new Envelope(new ActorAddress.OfPlayer(player), content))
                .toList();
    }

    private Effects run(Handlers.Step<Group> step, long nowMs) {
        state.timers = step.timers();
        Function<Group, Verdict> rule = step.rule();
        Effects effects = rule == null
                ? null
                : new GroupRuleContext(step.cause(), nowMs).attempt(step.name(), step.replyTo(), rule);

        if (effects != null) {
            return effects;
        }
        Envelope failure = step.failure();
        return failure == null ? new Effects() : Effects.of(failure);
    }

    /** One run of a rule, on a draft of the group. */
    private final class GroupRuleContext extends RuleContext implements Group {

        private final Set<Long> newMembers = new LinkedHashSet<>(state.members);
        private EncodedState newState = state.encodedState;
        private PendingTimers newTimers = state.timers;
        private boolean starting;

        GroupRuleContext(long cause, long nowMs) {
            super(GroupState.this.game, GroupState.this.random, cause, nowMs, nowMs);
        }

        @Nullable
        Effects attempt(String name, ActorMessage.@Nullable ReplyTo replyTo, Function<Group, Verdict> code) {
            return run(sandbox, name, null, () -> {
                Envelope reply = conclude(replyTo, code.apply(this));
                quotas.sendRates.chargeGroup(name, effects(), nowMs());
                reply(reply);
                return commit();
            });
        }

        @Override
        public <S extends Message> S worldState(Class<S> kind) {
            if (Prototypes.nameOf(kind).equals(key.kind())
                    && game.kinds().worldStates().containsKey(key.kind())) {
                return state(kind);
            } else if (starting) {
                throw new IllegalStateException(
                        "a start rule cannot read another world-wide state, which may start later");
            }
            return worldStates.read(kind);
        }

        @Override
        public String name() {
            return key.name();
        }

        @Override
        public Key key() {
            return Group.named(prototype().getClass(), key.name());
        }

        @Override
        public Holdings holdings() {
            return Holdings.of(state.inventory.toWire());
        }

        @Override
        Handlers<?> ownHandlers() {
            return handlers;
        }

        @Override
        ActorAddress transactionSender() {
            return key;
        }

        @Override
        Saves.Amendment statePatch(Transaction transaction, long attempt) {
            return StatePatches.of(transaction, attempt, state(prototype().getClass()), state.amended);
        }

        @Override
        public <S extends Message> S state(Class<S> kind) {
            requireKind(Prototypes.nameOf(kind));
            return newState.message().as(kind);
        }

        @Override
        public void setState(Message changed) {
            requireUnderWay();
            requireKind(changed.getDescriptorForType().getFullName());
            newState = EncodedState.of(0, changed);
        }

        @Override
        public void after(Duration delay, Message message) {
            newTimers = newTimers.plus(newTimer(delay, message, 0));
        }

        @Override
        public void cancel(Class<? extends Message> type) {
            requireUnderWay();
            newTimers = newTimers.withoutTimers(type);
        }

        @Override
        public List<Long> members() {
            return List.copyOf(newMembers);
        }

        @Override
        public void add(long player) {
            requireUnderWay();
            if (player == 0 || NpcIds.isNpc(player)) {
                throw new IllegalArgumentException("only a player can be a member of a group");
            }
            if (newMembers.size() == MAX_MEMBERS && !newMembers.contains(player)) {
                throw new IllegalStateException("a group has at most " + MAX_MEMBERS + " members");
            }
            newMembers.add(player);
        }

        @Override
        public void remove(long player) {
            requireUnderWay();
            newMembers.remove(player);
        }

        @Override
        public void sendToZone(String map, Vec3 position, Message message) {
            EncodedMessage encoded = EncodedMessage.of(message);
            if (!game.events().onZoneMessage().containsKey(encoded.type())) {
                throw new IllegalArgumentException(encoded.type() + " was not declared with Rules.onZoneMessage");
            } else if (!config.maps().gameMap(map).terrain().contains(position)) {
                throw new IllegalArgumentException(position + " is outside the map " + map);
            }
            ZoneKey zone = config.info().grid().zoneAt(position).in(new WorldKey(map, ""));
            long id = cause().derive(encoded, Cause.hash(zone.toString()));
            addEnvelope(new ActorAddress.OfZone(zone), new ActorMessage.ZoneMessage(id, encoded, rule));
        }

        @Override
        ActorAddress trackerOf(long entity) {
            if (NpcIds.isNpc(entity)) {
                throw new IllegalArgumentException(
                        "a group is in no world, so it can reply to an NPC but not send to one");
            }
            return new ActorAddress.OfPlayer(entity);
        }

        @Override
        ActorMessage.@Nullable ReplyTo await(EncodedMessage question) {
            if (!handlers.awaits(question.type())) {
                return null;
            }
            PendingTimers.Question asked = newQuestion(newTimers, question, 0);
            newTimers = newTimers.plus(asked);
            return new ActorMessage.ReplyTo(key, 0, asked.number());
        }

        /** Updates for the members go first, so that a client that gets a reply already has the group's new state. */
        Effects commit() {
            List<Long> left = state.members.stream()
                    .filter(old -> !newMembers.contains(old))
                    .toList();
            boolean looksTheSame = members().equals(state.members)
                    && Arrays.equals(newState.forOwner(), state.encodedState.forOwner());
            state.encodedState = newState;
            state.members = members();
            state.timers = newTimers;
            if (!looksTheSame) {
                effects().envelopes.addAll(0, updatesFor(state.members, true, rule, nowMs()));
                effects().envelopes.addAll(0, updatesFor(left, false, rule, nowMs()));
            }
            return effects();
        }

        private void requireKind(String name) {
            if (!name.equals(key.kind())) {
                throw new IllegalArgumentException("this group is a " + key.kind() + ", and not a " + name);
            }
        }
    }
}
