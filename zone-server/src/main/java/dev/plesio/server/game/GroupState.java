package dev.plesio.server.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.store.Purse;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One group's state, members and agenda, and the running of its rules. */
public final class GroupState {
    private static final int MAX_MEMBERS = 1_024;

    /** All that moves with a group to another node. */
    public record Bag(Sheet sheet, List<Long> members, Agenda agenda, Purse purse, int edition, List<Long> attempts) {}

    private final Gameplay game;
    private final Mailbox.OfGroup key;
    private final Guard guard;
    private final Quotas quotas;
    private final RandomGenerator random;
    private final Handlers<Group> handlers;
    private Sheet sheet = Sheet.BLANK;
    private List<Long> members = List.of();
    private Agenda agenda = Agenda.EMPTY;
    private Purse purse = Purse.EMPTY;
    private int edition;

    /** Those of the latest transactions whose fields the state has taken. */
    private List<Long> attempts = List.of();

    /** How many amendments it has taken on this node, and the last of them under those numbers. */
    private long amended;

    private List<Saves.Amendment> latest = List.of();

    public GroupState(Gameplay game, Mailbox.OfGroup key, Guard guard, Quotas quotas, RandomGenerator random) {
        this.game = game;
        this.key = key;
        this.guard = guard;
        this.quotas = quotas;
        this.random = random;
        this.handlers =
                game.groupNamed(key.kind()).map(kind -> kind.handlers).orElseGet(() -> new Handlers<>(key.kind()));
        this.edition = game.edition().version();
    }

    public boolean isLasting() {
        return game.lasting().has(key.kind());
    }

    /** Returns false, with the cause logged, if this version of the game cannot load the save. */
    public boolean load(byte[] save) {
        return Boolean.TRUE.equals(guard.runUntimed("the loading of the group " + key.kind(), () -> {
            Saves.Group saved = Saves.Group.parseFrom(save);
            Lasting.Loaded loaded = game.lasting().load(saved.getState(), prototype());
            sheet = Sheet.of(0, loaded.state());
            agenda = loaded.agenda();
            edition = loaded.edition();
            members = List.copyOf(saved.getMembersList());
            attempts = List.copyOf(saved.getAttemptsList());
            return true;
        }));
    }

    /** Its save, with the fields of a transaction if there are any. */
    public byte[] save(@Nullable Packed amending) {
        ByteString fields = ByteString.copyFrom(sheet.whole());
        List<Long> included = attempts;
        Saves.Amendment amendment = amending == null ? null : Amendments.unpack(amending);
        if (amendment != null && !attempts.contains(amendment.getAttempt())) {
            fields = Amendments.applied(
                            amendment,
                            Prototypes.parse(prototype().getClass(), fields).orElseThrow())
                    .toByteString();
            included = Amendments.remember(attempts, amendment.getAttempt());
        }
        return Saves.Group.newBuilder()
                .setState(game.lasting().save(prototype(), fields, agenda, edition))
                .addAllMembers(members)
                .addAllAttempts(included)
                .build()
                .toByteArray();
    }

    /** Why a transaction cannot commit with these fields, or null if it can. */
    public @Nullable String refusalOf(Packed amending) {
        Saves.Amendment amendment = Amendments.unpack(amending);
        return attempts.contains(amendment.getAttempt())
                ? null
                : Amendments.refusalOf(
                        amendment,
                        latest,
                        Prototypes.parse(prototype().getClass(), ByteString.copyFrom(sheet.whole()))
                                .orElseThrow(),
                        amended);
    }

    /** Takes the fields that a transaction has saved, unless it has them already. */
    public Effects amend(Packed amending, long nowMs) {
        Saves.Amendment amendment = Amendments.unpack(amending);
        if (attempts.contains(amendment.getAttempt())) {
            return new Effects();
        }
        attempts = Amendments.remember(attempts, amendment.getAttempt());
        latest = Stream.concat(
                        latest.stream(),
                        Stream.of(amendment.toBuilder().setNumber(++amended).build()))
                .skip(latest.size() < Amendments.KEPT ? 0 : 1)
                .toList();
        return run(
                new Handlers.Step<>(agenda, "the saving of " + key.kind(), 0, 0, null, group -> {
                    group.setState(Amendments.applied(
                            amendment, group.state(prototype().getClass())));
                    return null;
                }),
                nowMs);
    }

    /** Takes what the group holds, if that is news, and tells its members. */
    public List<Shipment> stock(Purse held, long nowMs) {
        if (held.version() <= purse.version()) {
            return List.of();
        }
        purse = held;
        return news(members, true, nowMs);
    }

    /** Shows a player the group, if it is a member. */
    public List<Shipment> hail(long player, long nowMs) {
        return members.contains(player) ? news(List.of(player), true, nowMs) : List.of();
    }

    public Purse purse() {
        return purse;
    }

    public Effects take(Parcel.ForRule content, long nowMs) {
        return run(handlers.take(agenda, content), nowMs);
    }

    /** Acts on the first timer or time limit that is up. */
    public Effects takeDue(long nowMs) {
        Handlers.Step<Group> step = handlers.due(agenda, nowMs);
        return step == null ? new Effects() : run(step, nowMs);
    }

    public Bag pack() {
        return new Bag(sheet, members, agenda, purse, edition, attempts);
    }

    public void unpack(Bag bag) {
        sheet = bag.sheet;
        members = bag.members;
        agenda = bag.agenda;
        purse = bag.purse;
        edition = bag.edition;
        attempts = bag.attempts;
    }

    public Sheet sheet() {
        return sheet;
    }

    public List<Long> members() {
        return members;
    }

    public long dueMs() {
        return agenda.dueMs();
    }

    /** Whether it is as a group that has not begun. */
    public boolean isEmpty() {
        return sheet.whole().length == 0 && members.isEmpty() && dueMs() == Long.MAX_VALUE;
    }

    private Message prototype() {
        return game.groupNamed(key.kind()).orElseThrow().prototype;
    }

    private List<Shipment> news(List<Long> players, boolean member, long nowMs) {
        Wire.Group.Builder view =
                Wire.Group.newBuilder().setKind(key.kind()).setName(key.name()).setRemoved(!member);
        if (member) {
            view.addAllMembers(members)
                    .setFields(sheet.ownersView().getFields())
                    .setHoldings(purse.toWire());
        }
        Parcel.Content content = new Parcel.GroupNews(
                key,
                member,
                Letter.of(Letter.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setGroup(view)));
        return players.stream()
                .map(player -> new Shipment(new Mailbox.OfPlayer(player), content))
                .toList();
    }

    private Effects run(Handlers.Step<Group> step, long nowMs) {
        agenda = step.agenda();
        Handlers.Rule<Group> rule = step.rule();
        GroupTurn turn = new GroupTurn(nowMs);
        turn.causedBy(step.cause());
        Effects effects = rule == null
                ? null
                : guard.run(step.name(), () -> {
                    Message reply = rule.run(turn);
                    quotas.sendRates().chargeGroup(step.name(), turn.effects, nowMs);
                    turn.reply(step.asker(), reply);
                    return turn.commit();
                });
        turn.end();
        if (effects != null) {
            return effects;
        }
        return step.asker() == null ? new Effects() : Effects.of(step.asker().answer(Answer.Outcome.FAILED, null));
    }

    /** One run of a rule, on a draft of the group. */
    private final class GroupTurn extends Turn implements Group {
        private final Schedule schedule;
        private final Set<Long> newMembers = new LinkedHashSet<>(members);
        private Sheet newSheet = sheet;

        GroupTurn(long nowMs) {
            super(GroupState.this.game, GroupState.this.random, nowMs, nowMs);
            this.schedule = new Schedule(this, agenda, 0);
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
            return Holdings.of(purse.toWire());
        }

        @Override
        Mailbox teller() {
            return key;
        }

        @Override
        long amended() {
            return amended;
        }

        @Override
        Message savedState() {
            return state(prototype().getClass());
        }

        @Override
        public <S extends Message> S state(Class<S> kind) {
            requireKind(Prototypes.nameOf(kind));
            return Prototypes.parse(kind, ByteString.copyFrom(newSheet.whole())).orElseThrow();
        }

        @Override
        public void setState(Message state) {
            requireUnderWay();
            requireKind(state.getDescriptorForType().getFullName());
            newSheet = Sheet.of(0, state);
        }

        @Override
        public void after(Duration delay, Message message) {
            requireUnderWay();
            schedule.after(delay, message);
        }

        @Override
        public void cancel(Class<? extends Message> type) {
            requireUnderWay();
            schedule.cancel(type);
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
        Mailbox mailboxOf(long entity) {
            if (NpcIds.isNpc(entity)) {
                throw new IllegalArgumentException(
                        "a group is in no world, so it can reply to an NPC but not send to one");
            }
            return new Mailbox.OfPlayer(entity);
        }

        @Override
        Parcel.@Nullable Asker await(Packed question) {
            return handlers.awaits(question.type()) ? new Parcel.Asker(key, 0, schedule.await(question)) : null;
        }

        /** News for the members goes ahead of all else, so that a client that gets a reply has the group as well. */
        Effects commit() {
            List<Long> left =
                    members.stream().filter(old -> !newMembers.contains(old)).toList();
            boolean looksTheSame = members().equals(members) && Arrays.equals(newSheet.forOwner(), sheet.forOwner());
            sheet = newSheet;
            members = members();
            agenda = schedule.agenda;
            if (!looksTheSame) {
                effects.shipments.addAll(0, news(members, true, nowMs()));
                effects.shipments.addAll(0, news(left, false, nowMs()));
            }
            return effects;
        }

        private void requireKind(String name) {
            if (!name.equals(key.kind())) {
                throw new IllegalArgumentException("this group is a " + key.kind() + ", and not a " + name);
            }
        }
    }
}
