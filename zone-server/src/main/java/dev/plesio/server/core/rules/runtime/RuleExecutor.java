package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.definition.Handlers;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.runtime.Counters;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one rule atomically. The rule changes a draft of its entity. If it returns, the draft becomes the entity and the
 * zone is given the rule's effects. If it throws, both are discarded.
 */
record RuleExecutor(
        ZoneEnvironment environment, RuleSandbox sandbox, Counters counters, ObjLongConsumer<Effects> onEffects) {
    /** An executor that adds the effects to a list, so that several rules can succeed or fail together. */
    RuleExecutor holding(List<Effects> held) {
        return new RuleExecutor(environment, sandbox, counters, (effects, nowMs) -> held.add(effects));
    }

    void emit(Effects effects, long nowMs) {
        onEffects.accept(effects, nowMs);
    }

    /** Null if the rule throws, or exceeds a quota. */
    <D extends EntityDraft> @Nullable RuleEntity attempt(String name, D draft, Rules.EntityRule<? super D> rule) {
        RuleEntity after = execute(name, draft.context, () -> {
            rule.run(draft.context, draft);
            draft.context.finishSpawns();
            RuleEntity result = draft.finish();

            draft.chargeTo(counters.quotas(), name);
            return result;
        });
        if (after != null && draft instanceof PlayerDraft player) {
            countRefusals(player);
        }
        return after;
    }

    /** Runs the rules for an event of a player as one. Null if any throws. */
    @Nullable
    RuleEntity attemptAll(
            String name, List<Rules.EntityRule<Player>> rules, RuleEntity entity, long cause, long nowMs) {
        Rules.EntityRule<Player> all = (zone, player) -> rules.forEach(rule -> rule.run(zone, player));
        return rules.isEmpty() ? entity : attempt(name, playerDraft(entity, cause, nowMs), all);
    }

    /** Runs the rule for a message, a timer or an answer. Null if there is none, or if it throws. */
    @Nullable
    RuleEntity attempt(RuleEntity entity, Handlers.Step<EntityDraft> step, long nowMs) {
        Function<EntityDraft, Verdict> rule = step.rule();
        if (rule == null) {
            return null;
        }
        EntityDraft draft = context(step.cause(), nowMs).draftOf(entity, step.action());
        return attempt(
                step.name(),
                draft,
                (zone, self) -> self.context.reply(self.context.conclude(step.replyTo(), rule.apply(self))));
    }

    /** The entity is unchanged if the rule throws. */
    RuleEntity run(String name, RuleEntity entity, Rules.EntityRule<Subject> rule, long nowMs) {
        return Objects.requireNonNullElse(attempt(name, context(0, nowMs).draftOf(entity, 0), rule), entity);
    }

    RuleEntity runAll(String name, List<Rules.EntityRule<Player>> rules, RuleEntity entity, long cause, long nowMs) {
        return Objects.requireNonNullElse(attemptAll(name, rules, entity, cause, nowMs), entity);
    }

    /** Returns false if the rule throws. */
    boolean runForZone(String name, Rules.ZoneRule rule, ZoneRuleContext context) {
        return execute(name, context, () -> {
                    rule.run(context);
                    context.finishSpawns();
                    return true;
                })
                != null;
    }

    /** Changes a player without any of the game's code. */
    RuleEntity edit(RuleEntity entity, long action, long arrivalMs, long nowMs, Consumer<PlayerDraft> change) {
        PlayerDraft player =
                new PlayerDraft(new ZoneRuleContext(environment, 0, arrivalMs, nowMs), entity, action, nowMs);
        change.accept(player);
        countRefusals(player);
        return player.finish();
    }

    ZoneRuleContext context(long cause, long nowMs) {
        return new ZoneRuleContext(environment, cause, nowMs, nowMs);
    }

    PlayerDraft playerDraft(RuleEntity entity, long cause, long nowMs) {
        return (PlayerDraft) context(cause, nowMs).draftOf(entity, 0);
    }

    KindRules kindOf(RuleEntity entity) {
        return environment
                .config
                .game()
                .kinds()
                .get(entity.gameplay().encodedState().kind());
    }

    private <T> @Nullable T execute(String name, ZoneRuleContext context, Callable<T> rule) {
        T result = context.run(sandbox, name, context.subject, rule);
        if (context.searchLimitHit) {
            sandbox.overLimit("walkTo found no path within " + ZoneEnvironment.MAX_SEARCHED_TILES + " tiles");
        }
        if (result != null && context.hasEffects()) {
            emit(context.effects(), context.nowMs());
        }
        return result;
    }

    private void countRefusals(PlayerDraft player) {
        for (Wire.Verdict.Builder verdict : player.verdicts) {
            if (verdict.getRefusalValue() != 0) {
                counters.count(verdict.getRefusal());
            }
        }
    }
}
