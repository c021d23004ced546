package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;

/** A query that the admin port sends to nodes. The query and its answer are records, and travel as JSON. */
sealed interface NodeQuery<A>
        permits NodeRoutes.GetStatistics,
                NodeRoutes.Announce,
                NodeRoutes.Drain,
                WorldRoutes.CountWorlds,
                WorldRoutes.ListZones,
                EntityRoutes.ListInArea,
                EntityRoutes.Locate,
                OnlineQuery,
                PlayerRoutes.GetDetails,
                ModerationRoutes.Kick {
    Class<A> answerType();

    /** Runs on the node that is asked, and may block. */
    A answer(AdminContext node);
}
