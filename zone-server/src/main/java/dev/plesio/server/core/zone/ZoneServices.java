package dev.plesio.server.core.zone;

import dev.plesio.server.core.recovery.ChangedRecords;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorServices;

/**
 * What a zone hands to each of its {@linkplain ZonePart parts}.
 *
 * @param incarnation when the zone's actor started on this node, which tells this run of it from earlier ones
 */
public record ZoneServices(
        ActorServices actor,
        ZoneEnvironment environment,
        RuleRunner ruleRunner,
        long incarnation,
        ChangedRecords changes) {}
