package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.plesio.server.admin.AdminContext;
import java.util.List;

/** A query that the admin port sends to nodes. The query is a record. It and the rows of its answer travel as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
sealed interface NodeQuery<A>
        permits NodeRoutes.GetStatistics,
                NodeRoutes.Announce,
                NodeRoutes.Drain,
                WorldRoutes.CountWorlds,
                WorldRoutes.ListZones,
                EntityRoutes.ListInArea,
                EntityRoutes.Locate,
                Presence.Query,
                PlayerRoutes.GetDetails,
                ModerationRoutes.Kick,
                ModerationRoutes.EndStoredLogin {

    /** Runs on the node that is asked, and may block. */
    List<A> answer(AdminContext node);
}
