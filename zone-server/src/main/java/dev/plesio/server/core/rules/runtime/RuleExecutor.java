package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.KindRules;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one rule atomically. The rule changes a draft of its entity. If it returns, the draft becomes the entity and the zone
 * is given the rule's effects. If it throws, both are discarded.
 */
final class RuleExecutor {

    private final GameDefinition game;
    private final ZoneEnvironment environment;
    private final RuleSandbox sandbox;
    private final ObjLongConsumer<Effects> onEffects;

    RuleExecutor(
            GameDefinition game, ZoneEnvironment environment, RuleSandbox sandbox, ObjLongConsumer<Effects> onEffects) {
        this.game = game;
        this.environment = environment;
        this.sandbox = sandbox;
        this.onEffects = onEffects;
    }

    /** An executor that adds the effects to a list, so that several rules can succeed or fail together. */
    RuleExecutor holding(List<Effects> held) {
        return new RuleExecutor(game, environment, sandbox, (effects, nowMs) -> held.add(effects));
    }

    void emit(Effects effects, long nowMs) {
        onEffects.accept(effects, nowMs);
    }

    /** Null if the rule throws. */
    @Nullable
    RuleEntity attempt(String name, EntityDraft draft, Consumer<EntityDraft> rule) {
        ZoneRuleContext context = draft.context;
        context.rule = name;
        RuleEntity after = sandbox.run(name, draft, () -> {
            rule.accept(draft);
            RuleEntity result = draft.finish();
            draft.context.finish();
            sandbox.charge(draft);
            return result;
        });
        logSearchLimit();
        if (after == null) {
            context.end();
            return null;
        }
        countRefusals(draft);
        if (context.hasEffects()) {
            onEffects.accept(context.effects(), context.nowMs());
        }
        return after;
    }

    @Nullable
    RuleEntity attemptAll(String name, List<Rules.EntityRule<Player>> rules, EntityDraft player) {
        return attempt(name, player, draft -> rules.forEach(rule -> rule.run(draft.context, (PlayerDraft) draft)));
    }

    /** The entity is unchanged if the rule throws. */
    RuleEntity run(String name, RuleEntity entity, long nowMs, Consumer<EntityDraft> rule) {
        RuleEntity after = attempt(name, draftOf(entity, 0, 0, nowMs), rule);
        return after != null ? after : entity;
    }

    RuleEntity runAll(String name, List<Rules.EntityRule<Player>> rules, RuleEntity entity, long cause, long nowMs) {
        RuleEntity after = rules.isEmpty() ? null : attemptAll(name, rules, draftOf(entity, 0, cause, nowMs));
        return after != null ? after : entity;
    }

    boolean runForZone(String name, Rules.ZoneRule rule, ZoneRuleContext context) {
        context.rule = name;
        Effects effects = sandbox.run(name, () -> {
            rule.run(context);
            context.finish();
            return context.effects();
        });
        context.end();
        logSearchLimit();
        if (effects != null) {
            onEffects.accept(effects, context.nowMs());
        }
        return effects != null;
    }

    /** Changes a player without any of the game's code. */
    RuleEntity edit(RuleEntity entity, long action, long arrivalMs, long nowMs, Consumer<PlayerDraft> change) {
        PlayerDraft player =
                new PlayerDraft(new ZoneRuleContext(game, environment, arrivalMs, nowMs), entity, action, nowMs);
        change.accept(player);
        countRefusals(player);
        return player.finish();
    }

    EntityDraft draftOf(RuleEntity entity, long action, long cause, long nowMs) {
        ZoneRuleContext context = new ZoneRuleContext(game, environment, nowMs, nowMs);
        context.causedBy(cause);
        return context.draftOf(entity, action);
    }

    KindRules kindOf(RuleEntity entity) {
        return game.kinds().get(entity.gameplay().encodedState().kind());
    }

    private void countRefusals(EntityDraft draft) {
        if (draft instanceof PlayerDraft player) {
            for (Wire.Verdict.Builder verdict : player.verdicts()) {
                if (verdict.getRefusalValue() != 0) {
                    sandbox.count(verdict.getRefusal());
                }
            }
        }
    }

    private void logSearchLimit() {
        if (environment.takeSearchLimitHit()) {
            sandbox.overLimit("walkTo found no path within " + ZoneEnvironment.MAX_SEARCHED_TILES + " tiles");
        }
    }
}
