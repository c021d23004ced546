package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;

/** A query that the admin port sends to nodes. The query is a record. It and its answer travel as JSON. */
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

    /** Runs on the node that is asked, and may block. */
    A answer(AdminContext node);
}
