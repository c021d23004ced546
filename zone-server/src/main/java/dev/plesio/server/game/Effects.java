package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What a rule has done beyond the entity or the group that it ran for. It takes effect once the rule has returned. */
public final class Effects {
    /** Slow work that is to start. */
    public static final class Call {
        private final String name;
        private final Callable<Message> work;
        private final Parcel.@Nullable Asker asker;

        Call(String name, Callable<Message> work, Parcel.@Nullable Asker asker) {
            this.name = name;
            this.work = work;
            this.asker = asker;
        }

        /** Blocks, and returns the reply if anyone awaits it. */
        public Optional<Shipment> perform(Guard guard) {
            Packed result = guard.runSlowWork(name, () -> Packed.of(work.call()));
            return answer(result == null ? Answer.Outcome.FAILED : Answer.Outcome.DONE, result);
        }

        public Optional<Shipment> refuse() {
            return answer(Answer.Outcome.FAILED, null);
        }

        private Optional<Shipment> answer(Answer.Outcome outcome, @Nullable Packed result) {
            return asker == null ? Optional.empty() : Optional.of(asker.answer(outcome, result));
        }
    }

    final List<Shipment> shipments = new ArrayList<>(0);
    final List<Call> calls = new ArrayList<>(0);
    final List<Body> spawns = new ArrayList<>(0);

    @Nullable
    Boolean pinned;

    static Effects of(Shipment shipment) {
        Effects effects = new Effects();
        effects.shipments.add(shipment);
        return effects;
    }

    public List<Shipment> shipments() {
        return shipments;
    }

    public List<Call> calls() {
        return calls;
    }

    public List<Body> spawns() {
        return spawns;
    }

    /** Empty if the rule has not said. */
    public Optional<Boolean> pinned() {
        return Optional.ofNullable(pinned);
    }
}
