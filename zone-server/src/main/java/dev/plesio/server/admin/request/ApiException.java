package dev.plesio.server.admin.request;

import dev.plesio.server.http.Reply;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;

/** A request that cannot be carried out, with its HTTP status. The message is shown to the caller. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public ApiException(HttpResponseStatus status, String cause) {
        super(cause, null, false, false);
        this.status = status.code();
    }

    public static ApiException badInput(String cause) {
        return new ApiException(HttpResponseStatus.BAD_REQUEST, cause);
    }

    public static ApiException unknown(String what) {
        return new ApiException(HttpResponseStatus.NOT_FOUND, "there is no " + what);
    }

    public static ApiException unavailable(String cause) {
        return new ApiException(HttpResponseStatus.SERVICE_UNAVAILABLE, cause);
    }

    /** The operator finds the cause in the log, and the caller is not shown it. */
    public static ApiException failed(String what) {
        return new ApiException(
                HttpResponseStatus.INTERNAL_SERVER_ERROR, what + " has failed, and the node's log says why");
    }

    public Reply reply() {
        Reply reply =
                Reply.json(HttpResponseStatus.valueOf(status), Json.object().put("error", getMessage()));
        return status == HttpResponseStatus.UNAUTHORIZED.code()
                ? reply.with(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer")
                : reply;
    }
}
