package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;

/** What one admin port asks of a node. It and its answer are records, and travel as JSON. */
sealed interface NodeQuery<A>
        permits NodeRoutes.Measure,
                NodeRoutes.Announce,
                NodeRoutes.Drain,
                WorldRoutes.CountWorlds,
                WorldRoutes.ListZones,
                EntityRoutes.Survey,
                EntityRoutes.Locate,
                OnlineQuery,
                PlayerRoutes.Inquire,
                ModerationRoutes.Kick {
    Class<A> answerType();

    /** May block. */
    A answer(AdminContext node);
}
