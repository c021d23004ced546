package dev.plesio.server.admin;

import dev.plesio.server.http.Reply;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;

/** Why a request is not carried out. The message is for its caller. */
final class Problem extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;

    Problem(HttpResponseStatus status, String cause) {
        super(cause, null, false, false);
        this.status = status.code();
    }

    static Problem badInput(String cause) {
        return new Problem(HttpResponseStatus.BAD_REQUEST, cause);
    }

    static Problem unknown(String what) {
        return new Problem(HttpResponseStatus.NOT_FOUND, "there is no " + what);
    }

    static Problem unavailable(String cause) {
        return new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, cause);
    }

    Reply reply() {
        Reply reply =
                Reply.json(HttpResponseStatus.valueOf(status), Json.object().put("error", getMessage()));
        return status == HttpResponseStatus.UNAUTHORIZED.code()
                ? reply.with(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer")
                : reply;
    }
}
