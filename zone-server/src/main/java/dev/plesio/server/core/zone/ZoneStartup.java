package dev.plesio.server.core.zone;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.zone.ghosts.GhostSubscriber;
import dev.plesio.server.core.zone.lasting.ZonePersistence;
import dev.plesio.server.core.zone.solids.Placements;

/** The order in which a zone starts: it loads its save, runs the game's start rules, and then knows its doors. */
final class ZoneStartup extends ZonePart {
    private final ZoneActivation activation;
    private final ZonePersistence persistence;
    private final TerrainPatches terrainPatches;
    private final GhostSubscriber ghostSubscriber;

    ZoneStartup(
            ZoneServices services,
            ZoneActivation activation,
            ZonePersistence persistence,
            TerrainPatches terrainPatches,
            GhostSubscriber ghostSubscriber) {
        super(services);
        this.activation = activation;
        this.persistence = persistence;
        this.terrainPatches = terrainPatches;
        this.ghostSubscriber = ghostSubscriber;
    }

    void start(long nowMs) {
        if (activation.start(nowMs)) {
            load(nowMs);
            if (persistence.isLoaded()) {
                activation.runStartRules(nowMs);
            }
        }
    }

    void pinAndStart(long nowMs) {
        activation.setPinned(true, nowMs);
        start(nowMs);
    }

    void load(long nowMs) {
        ghostSubscriber.open(nowMs);
        terrainPatches.startLoading(nowMs);
        persistence.start(nowMs);
    }

    /** A message for the zone's own rule starts it. Until it has started, that goes unacknowledged, and is repeated. */
    boolean isReadyFor(ToAnyActor message, long nowMs) {
        if (message instanceof ToAnyActor.Messages batch
                && batch.from() instanceof ActorAddress.OfGroup
                && batch.actorMessages().stream()
                        .anyMatch(each -> each.content() instanceof ActorMessage.ZoneMessage)) {
            start(nowMs);
            return activation.hasRunStartRules();
        }
        return true;
    }

    /** Returns whether the load has just finished, so that the start rules have run. */
    boolean runStartRulesIfLoaded(long nowMs) {
        boolean loaded = persistence.finishLoading();
        if (loaded) {
            activation.runStartRules(nowMs);
        }
        return loaded;
    }

    void finishIfDoorsAreKnown(long nowMs) {
        if (activation.hasRunStartRules() && persistence.knowsDoors()) {
            terrainPatches.finishLoading(nowMs);
        }
    }

    Placements.Loading forPlacements() {
        return new SolidLoading();
    }

    private final class SolidLoading implements Placements.Loading {
        @Override
        public boolean hasAllSolids() {
            return persistence.isLoaded()
                    || !environment.hasSaves()
                    || !config.game().persistence().hasObstacles();
        }

        @Override
        public void load(long nowMs) {
            start(nowMs);
        }

        @Override
        public boolean isStarting() {
            return persistence.isLoaded() && !isDone();
        }

        @Override
        public boolean isDone() {
            return terrainPatches.isKnown();
        }
    }
}
