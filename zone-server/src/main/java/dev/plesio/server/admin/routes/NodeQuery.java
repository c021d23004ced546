package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.plesio.server.admin.AdminContext;
import java.util.List;

/** A query that the admin port sends to nodes. The query is a record. It and the rows of its answer travel as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.MINIMAL_CLASS)
interface NodeQuery<A> {
    /** Runs on the node that is asked, and may block. */
    List<A> answer(AdminContext node);
}
