package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Entity;
import dev.plesio.game.Kind;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.rules.runtime.EntityDraft;
import dev.plesio.server.core.rules.runtime.TimersDraft;
import java.time.Duration;
import java.util.function.BiConsumer;

/** Validates what a game declares for one kind of entity, and records it in that kind's {@link KindRules}. */
final class KindBuilder<E extends Subject> implements Kind<E> {
    private static final double MAX_TOUCH_RADIUS_M = 1_000;

    private final KindRules kind;
    private final Class<E> subject;

    KindBuilder(KindRules kind, Class<E> subject) {
        this.kind = kind;
        this.subject = subject;
    }

    @Override
    public Kind<E> maxSpeed(double metresPerSecond) {
        if (!(metresPerSecond >= 0)) {
            throw invalid("maximum speed", metresPerSecond + " m/s", "zero or more");
        }
        kind.setMaxSpeed(Locomotion.speed(metresPerSecond));
        return this;
    }

    @Override
    public Kind<E> model(Model model) {
        requirePlayers("a model");
        kind.setMotionRules(kind.motionRules()
                .withReckoning(
                        model,
                        kind.motionRules().thresholdM(),
                        kind.motionRules().turnThresholdRad()));
        return this;
    }

    @Override
    public Kind<E> threshold(double metres) {
        MotionRules motion = kind.motionRules();
        if (!(metres >= 0.02 && metres < motion.allowanceM())) {
            throw invalid(
                    "threshold",
                    metres + " m",
                    "from 0.02 m to less than verify.allowance at world.max-speed, " + motion.allowanceM() + " m");
        }
        kind.setMotionRules(motion.withReckoning(
                motion.model(), Centimetres.toMetres(Centimetres.of(metres)), motion.turnThresholdRad()));
        return this;
    }

    @Override
    public Kind<E> turnThreshold(double degrees) {
        requirePlayers("a turn threshold");
        if (!(degrees >= 0.5 && degrees <= 180)) {
            throw invalid("turn threshold", degrees + " degrees", "from 0.5 to 180");
        }
        kind.setMotionRules(kind.motionRules()
                .withReckoning(kind.motionRules().model(), kind.motionRules().thresholdM(), Math.toRadians(degrees)));
        return this;
    }

    @Override
    public Kind<E> every(Duration period, Rules.EntityRule<E> rule) {
        if (period.compareTo(Duration.ofMillis(1)) < 0 || period.compareTo(TimersDraft.MAX_DELAY) > 0) {
            throw invalid("period", period.toString(), "from a millisecond to a year");
        }
        kind.every(period.toMillis(), draft -> rule.run(draft.zone(), subject.cast(draft)));
        return this;
    }

    @Override
    public <M extends Message> Kind<E> on(Class<M> type, Handler<E, M> rule) {
        kind.handlers().on(type, (draft, message) -> {
            rule.handle(draft.zone(), subject.cast(draft), message);
            return null;
        });
        return this;
    }

    @Override
    public <M extends Message> Kind<E> onQuestion(Class<M> type, Responder<E, M> rule) {
        kind.handlers().on(type, (draft, question) -> rule.reply(draft.zone(), subject.cast(draft), question));
        return this;
    }

    @Override
    public <Q extends Message> Kind<E> onAnswer(Class<Q> question, Handler<E, Answer<Q>> rule) {
        kind.handlers().onAnswer(question, forDraft(rule));
        return this;
    }

    @Override
    public Kind<E> onEnter(String place, Handler<E, Place> rule) {
        kind.addPlaceRule(new KindRules.AtPlace(kind.name() + " entering " + place, place, true, forDraft(rule)));
        return this;
    }

    @Override
    public Kind<E> onExit(String place, Handler<E, Place> rule) {
        kind.addPlaceRule(new KindRules.AtPlace(kind.name() + " leaving " + place, place, false, forDraft(rule)));
        return this;
    }

    @Override
    public Kind<E> onTouch(double radiusM, Handler<E, Entity> rule) {
        if (!(radiusM > 0 && radiusM <= MAX_TOUCH_RADIUS_M)) {
            throw invalid("radius of touch", radiusM + " m", "above zero, and within the query range");
        }
        if (kind.touchRule() != null) {
            throw new DefinitionException(kind.name() + " has two rules for touches");
        }
        kind.setTouchRule(new KindRules.Touch(radiusM, forDraft(rule)));
        return this;
    }

    @Override
    public Kind<E> onArrive(Rules.EntityRule<E> rule) {
        if (kind.isForPlayers()) {
            throw new DefinitionException(kind.name() + " is a kind of player, and only an NPC arrives");
        }
        kind.addArrivalRule(draft -> rule.run(draft.zone(), subject.cast(draft)));
        return this;
    }

    private <T> BiConsumer<EntityDraft, T> forDraft(Handler<E, T> rule) {
        return (draft, event) -> rule.handle(draft.zone(), subject.cast(draft), event);
    }

    private void requirePlayers(String what) {
        if (!kind.isForPlayers()) {
            throw new DefinitionException(kind.name() + " is a kind of NPC, and only a player has " + what);
        }
    }

    private DefinitionException invalid(String what, String value, String expected) {
        return new DefinitionException(
                "the " + what + " of " + kind.name() + " is " + value + ", but must be " + expected);
    }
}
