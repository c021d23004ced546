package dev.plesio.server.world;

import dev.plesio.server.game.GroupState;
import dev.plesio.server.game.Guard;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import java.util.SplittableRandom;

/** One group: state and rules with no position. It never moves, so its parcels take effect as they come. */
public final class Group implements Machine<ToGroup> {
    private final WorldRules rules;
    private final Guard guard;
    private final Courier courier;
    private final GroupState state;

    public Group(Mailbox.OfGroup key, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.rules = rules;
        this.guard = new Guard(rules.game().log(), counters::count, rules.tickMs());
        this.courier = new Courier(key, post, counters);
        this.state = new GroupState(
                rules.game(),
                key,
                guard,
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32));
    }

    @Override
    public void receive(ToGroup message, long nowMs) {
        courier.receive((Carriage) message, nowMs, content -> {
            if (content instanceof Parcel.ForRule mail) {
                courier.carryOut(state.take(mail, nowMs), guard, nowMs);
            }
        });
    }

    @Override
    public void wake(long nowMs) {
        while (state.dueMs() <= nowMs) {
            courier.carryOut(state.takeDue(nowMs), guard, nowMs);
        }
        courier.wake(nowMs);
    }

    @Override
    public long nextWakeMs() {
        return Math.min(rules.tickAtOrAfter(state.dueMs()), courier.dueMs());
    }

    @Override
    public boolean isFinished() {
        return state.isEmpty() && courier.isIdle();
    }

    public GroupState state() {
        return state;
    }
}
