package dev.plesio.bots.mock;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.protocol.message.ProbeCoins;
import dev.plesio.protocol.probes.v1.Probe;
import dev.plesio.protocol.probes.v1.Recount;
import dev.plesio.protocol.probes.v1.Transfer;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.LongPredicate;

/** The probe messages of a {@link MockServer}. A test can make each of the next transfers go wrong. */
public final class MockProbes {
    /** The outcome of a transfer: how often the giver pays, how often the taker is paid, and the giver's verdict. */
    public record Fate(int debits, int credits, Refusal verdict) {
        static final Fate SOUND = new Fate(1, 1, Refusal.REFUSAL_UNSPECIFIED);
    }

    private static final int PROBE = 101;
    private static final int TRANSFER = 102;
    private static final int RECOUNT = 103;

    static final List<Wire.Route> ROUTES = List.of(
            route(PROBE, Probe.getDefaultInstance()),
            route(TRANSFER, Transfer.getDefaultInstance()),
            route(RECOUNT, Recount.getDefaultInstance()));

    /** Those of the next transfers of the first player. */
    public final Queue<Fate> fates = new ArrayDeque<>();

    public LongPredicate serves = player -> true;
    public int probes;

    private final Map<Long, Map<String, Long>> inventories = new HashMap<>();

    static boolean include(Wire.Send send) {
        return send.getRoute() >= PROBE;
    }

    List<Wire.Notice> judge(long player, Wire.Command command) {
        Wire.Verdict.Builder verdict = Wire.Verdict.newBuilder().setCommand(command.getNumber());
        int route = command.getSend().getRoute();
        if (route == PROBE) {
            probes++;
        } else if (route == TRANSFER) {
            verdict.setRefusal(transfer(player, command.getSend()));
        } else {
            inventoryOf(player).putIfAbsent(ProbeCoins.stackOf(player), ProbeCoins.STOCK);
        }
        Wire.Holdings.Builder holdings = Wire.Holdings.newBuilder();
        inventoryOf(player)
                .forEach((name, count) ->
                        holdings.addStacksBuilder().setName(name).setCount(count));
        return route == TRANSFER || serves.test(player)
                ? List.of(
                        Wire.Notice.newBuilder().setHoldings(holdings).build(),
                        Wire.Notice.newBuilder().setVerdict(verdict).build())
                : List.of();
    }

    private Refusal transfer(long player, Wire.Send send) {
        try {
            Transfer transfer = Transfer.parseFrom(send.getPayload());
            Fate fate = Objects.requireNonNullElse(player == 1000 ? fates.poll() : null, Fate.SOUND);
            String stack = ProbeCoins.stackOf(player);
            inventoryOf(player).merge(stack, -fate.debits * transfer.getCoins(), Long::sum);
            inventoryOf(transfer.getTo()).merge(stack, fate.credits * transfer.getCoins(), Long::sum);
            return fate.verdict;
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }

    private Map<String, Long> inventoryOf(long player) {
        return inventories.computeIfAbsent(player, id -> new HashMap<>());
    }

    private static Wire.Route route(int id, Message example) {
        return Wire.Route.newBuilder()
                .setId(id)
                .setName(example.getDescriptorForType().getFullName())
                .setScope(Wire.Scope.SCOPE_PRIVATE)
                .setImportant(true)
                .setFromClient(true)
                .setMaxBytes(32)
                .build();
    }
}
