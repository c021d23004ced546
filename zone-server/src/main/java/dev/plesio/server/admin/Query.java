package dev.plesio.server.admin;

/** What one admin port asks of a node. It and its answer are records, and travel as JSON. */
sealed interface Query<A>
        permits NodeRoutes.Measure,
                NodeRoutes.Announce,
                NodeRoutes.Drain,
                WorldRoutes.CountWorlds,
                WorldRoutes.ListZones,
                EntityRoutes.Survey,
                EntityRoutes.Locate,
                RollCall,
                PlayerRoutes.Inquire,
                Sanctions.Expel {
    Class<A> answerType();

    /** May block. */
    A answer(Premises node);
}
