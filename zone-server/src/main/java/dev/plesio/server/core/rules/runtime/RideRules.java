package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.game.Kind;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.entity.riding.RideEvent;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.definition.Seating;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;

/** Runs the rules for a change of seats: {@code onMount}, {@code onDismount} and {@code onMountRefused}. */
record RideRules(RuleExecutor executor) {
    /** Handles the entity's oldest event, and answers the action that waits for it. */
    RuleEntity runNext(RuleEntity entity, long nowMs) {
        Riding riding = entity.gameplay().riding();
        RideEvent event = riding.events().get(0);
        if (event.question() != 0) {
            ActorMessage.ReplyTo asker =
                    new ActorMessage.ReplyTo(new ActorAddress.OfPlayer(entity.id()), entity.id(), event.question());
            Envelope answer = event.type() == RideEvent.Type.MOUNTED
                    ? asker.answer(Answer.Outcome.DONE, null)
                    : asker.answer(Answer.Outcome.REFUSED, EncodedMessage.of(StringValue.of(event.reason())));
            executor.emit(Effects.of(answer), nowMs);
        }
        return runRules(entity.with(riding.withoutFirstEvent()), event, nowMs);
    }

    private RuleEntity runRules(RuleEntity entity, RideEvent event, long nowMs) {
        KindRules kind = executor.kindOf(entity);
        Seating seating = kind.seating();
        if (event.type() == RideEvent.Type.REFUSED && event.question() == 0 && seating.refusalRules.isEmpty()) {
            executor.counters()
                    .logOverLimit(
                            "A rule of " + kind.name(),
                            "its seat is refused, since " + event.reason() + ", and the kind has no onMountRefused");
        }
        return switch (event.type()) {
            case MOUNTED -> run(kind.name() + " onMount", seating.mountRules, event.ride(), entity, nowMs);
            case DISMOUNTED -> run(kind.name() + " onDismount", seating.dismountRules, event.ride(), entity, nowMs);
            case REFUSED, NOT_RESTORED ->
                run(kind.name() + " onMountRefused", seating.refusalRules, event.reason(), entity, nowMs);
        };
    }

    private <T> RuleEntity run(
            String name, List<Kind.Handler<Subject, T>> rules, T event, RuleEntity entity, long nowMs) {
        Rules.EntityRule<Subject> all = (zone, self) -> rules.forEach(rule -> rule.handle(zone, self, event));
        return rules.isEmpty() ? entity : executor.run(name, entity, all, nowMs);
    }
}
