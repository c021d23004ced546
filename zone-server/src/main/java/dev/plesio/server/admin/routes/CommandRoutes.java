package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.TransactionResults;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.definition.CommandType;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.CommandLog;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists and runs the operator commands that the game declares. An idempotency key makes each run only once. */
public record CommandRoutes(AdminContext node) {
    private static final Logger LOG = LoggerFactory.getLogger(CommandRoutes.class);

    private static final String KEY = "Idempotency-Key";
    private static final int MAX_RECENT = 50;
    private static final int MAX_REASON_CHARACTERS = 256;

    /**
     * An inventory update is not acknowledged, so it is sent several times. A holder that misses all of them gets the
     * new inventory at its next save.
     */
    private static final List<Long> INVENTORY_UPDATE_DELAYS_MS = List.of(0L, 1_000L, 6_000L);

    public Reply list() throws StoreException {
        ObjectNode json = Json.object();
        ArrayNode commands = json.putArray("commands");
        for (CommandType type : node.game().commands()) {
            ArrayNode fields = commands.addObject().put("name", type.name()).putArray("fields");
            type.prototype().getDescriptorForType().getFields().forEach(field -> fields.add(describe(field)));
        }
        ArrayNode recent = json.putArray("recent");
        node.store().commandLog().recent(MAX_RECENT).forEach(outcome -> recent.add(describe(outcome)));
        return Json.ok(json);
    }

    public Reply run(ApiRequest request) throws StoreException {
        CommandType type = node.game()
                .command(request.subject())
                .orElseThrow(() -> ApiException.unknown("command " + request.subject() + ", but only "
                        + node.game().commands().stream().map(CommandType::name).toList()));
        String key = request.headers().get(KEY, "");
        if (!key.matches("[ -~]{1,128}")) {
            throw ApiException.badInput("send the header " + KEY + ", with 1 to 128 printable ASCII characters");
        }
        if (!node.status().get().ready()) {
            throw ApiException.unavailable("this node is starting or stopping, or cannot reach the store");
        }
        Message command = CommandBody.parse(type.prototype(), request);
        String body = canonicalJson(command);
        Optional<CommandLog.Outcome> earlier = node.store().commandLog().find(key);
        CommandLog.Recorded recorded = earlier.isPresent()
                ? new CommandLog.Recorded(earlier.get(), true, List.of())
                : execute(type, command, key, body, request.source());
        CommandLog.Outcome outcome = recorded.outcome();
        if (!outcome.type().equals(type.name()) || !outcome.body().equals(body)) {
            throw new ApiException(
                    HttpResponseStatus.CONFLICT, "this key was used for " + outcome.type() + " " + outcome.body());
        }
        return Reply.json(
                outcome.refusal() == null ? HttpResponseStatus.OK : HttpResponseStatus.UNPROCESSABLE_ENTITY,
                describe(outcome).put("repeated", recorded.repeated()));
    }

    private CommandLog.Recorded execute(CommandType type, Message command, String key, String body, String source)
            throws StoreException {
        long nowMs = node.nowMs();
        CommandType.Outcome outcome = type.judge(command, key, node.game(), node.newSandbox(), nowMs);
        if (outcome == null) {
            throw ApiException.failed("the game's rule");
        }
        String refusal = outcome.refusal() == null ? null : line(outcome.refusal());
        String reply = outcome.reply() == null
                ? null
                : wellFormed(Json.of(outcome.reply()).toString());
        CommandLog log = node.store().commandLog();
        CommandLog.Recorded recorded = log.record(
                new CommandLog.Outcome(key, type.name(), body, nowMs, source, refusal, reply),
                outcome.transaction(),
                result -> TransactionResults.reason(Objects.requireNonNull(outcome.transaction()), result));
        if (!recorded.repeated()) {
            String reason = recorded.outcome().refusal();
            String verdict = reason == null ? "accepted" : "refused, " + reason;
            LOG.info("{} runs the command {} {} under the key {}: {}", source, type.name(), body, key, verdict);
        }
        recorded.inventories().forEach(this::notifyHolder);
        return recorded;
    }

    private void notifyHolder(Result.Held held) {
        ActorAddress holder = ActorAddress.of(held.owner());
        ToAnyActor update = new ToAnyActor.ReloadInventory(new ActorMessage.InventoryUpdate(
                holder instanceof ActorAddress.OfPlayer player ? player.id() : 0, held.inventory()));
        for (long delayMs : INVENTORY_UPDATE_DELAYS_MS) {
            CompletableFuture.delayedExecutor(delayMs, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> node.actors().send(holder, update));
        }
    }

    /** The same text for all equal commands. */
    private static String canonicalJson(Message command) {
        try {
            String body = Json.printer().print(command);
            if (!body.equals(wellFormed(body))) {
                throw ApiException.badInput("the body holds half a surrogate pair");
            }
            return body;
        } catch (InvalidProtocolBufferException e) {
            throw ApiException.badInput("the body has no canonical JSON: " + e.getMessage());
        }
    }

    private static ObjectNode describe(FieldDescriptor field) {
        return Json.object()
                .put("name", field.getName())
                .put("type", field.isMapField() ? "map" : Json.word(field.getType()))
                .put("repeated", field.isRepeated() && !field.isMapField())
                .putPOJO("values", CommandBody.enumValues(field));
    }

    private static ObjectNode describe(CommandLog.Outcome outcome) {
        return Json.object()
                .put("key", outcome.key())
                .put("command", outcome.type())
                .putPOJO("body", Json.read(outcome.body()))
                .put("time_ms", outcome.timeMs())
                .put("source", outcome.source())
                .put("accepted", outcome.refusal() == null)
                .put("reason", outcome.refusal())
                .putPOJO("reply", outcome.reply() == null ? null : Json.read(outcome.reply()));
    }

    /**
     * Shortens and cleans a rule's reason, since it may quote the caller's input and goes into the store and the log.
     */
    private static String line(String reason) {
        return wellFormed(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS)))
                .replaceAll("\\p{Cc}", " ");
    }

    private static String wellFormed(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }
}
