package dev.plesio.server.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One group's state, members and agenda, and the running of its rules. */
public final class GroupState {
    private static final int MAX_MEMBERS = 1_024;

    private final Gameplay game;
    private final Mailbox.OfGroup key;
    private final Guard guard;
    private final RandomGenerator random;
    private final Handlers<Group> handlers;
    private Sheet sheet = Sheet.BLANK;
    private List<Long> members = List.of();
    private Agenda agenda = Agenda.EMPTY;

    public GroupState(Gameplay game, Mailbox.OfGroup key, Guard guard, RandomGenerator random) {
        this.game = game;
        this.key = key;
        this.guard = guard;
        this.random = random;
        this.handlers = game.groupHandlers(key.kind());
    }

    public Effects take(Parcel.ForRule content, long nowMs) {
        return run(handlers.take(agenda, content), nowMs);
    }

    /** Acts on the first timer or time limit that is up. */
    public Effects takeDue(long nowMs) {
        Handlers.Step<Group> step = handlers.due(agenda, nowMs);
        return step == null ? new Effects() : run(step, nowMs);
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

    private Effects run(Handlers.Step<Group> step, long nowMs) {
        agenda = step.agenda();
        Handlers.Rule<Group> rule = step.rule();
        GroupTurn turn = new GroupTurn(nowMs);
        Effects effects = rule == null
                ? null
                : guard.run(step.name(), () -> {
                    turn.reply(step.asker(), rule.run(turn));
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
            this.schedule = new Schedule(GroupState.this.game, agenda, 0, nowMs);
        }

        @Override
        public String name() {
            return key.name();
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
            List<Long> now = members();
            Wire.Group.Builder view =
                    Wire.Group.newBuilder().setKind(key.kind()).setName(key.name());
            List<Shipment> news = new ArrayList<>(news(
                    members.stream().filter(old -> !newMembers.contains(old)).toList(),
                    view.clone().setRemoved(true)));
            if (!now.equals(members) || !Arrays.equals(newSheet.forOwner(), sheet.forOwner())) {
                news.addAll(news(
                        now,
                        view.addAllMembers(now).setFields(newSheet.ownersView().getFields())));
            }
            effects.shipments.addAll(0, news);
            sheet = newSheet;
            members = now;
            agenda = schedule.agenda;
            return effects;
        }

        private List<Shipment> news(List<Long> players, Wire.Group.Builder view) {
            Letter letter = letters.of(
                    Letter.Kind.OTHER, List.of(Wire.Notice.newBuilder().setGroup(view)));
            Parcel.Content content = new Parcel.GroupNews(key, !view.getRemoved(), letter);
            return players.stream()
                    .map(player -> new Shipment(new Mailbox.OfPlayer(player), content))
                    .toList();
        }

        private void requireKind(String name) {
            if (!name.equals(key.kind())) {
                throw new IllegalArgumentException("this group is a " + key.kind() + ", and not a " + name);
            }
        }
    }
}
