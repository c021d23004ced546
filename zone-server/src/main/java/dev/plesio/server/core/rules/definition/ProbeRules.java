package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Descriptors.Descriptor;
import dev.plesio.game.Game;
import dev.plesio.game.Holder;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.ProbeCoins;
import dev.plesio.protocol.probes.v1.Probe;
import dev.plesio.protocol.probes.v1.Recount;
import dev.plesio.protocol.probes.v1.Transfer;
import dev.plesio.server.core.entity.NpcIds;

/**
 * The rules for the load bots' probes (probes.proto). They use only the game API, so a probe follows the same code path
 * as a game's own action.
 */
public final class ProbeRules {
    private ProbeRules() {}

    public static Game addedTo(Game game) {
        return rules -> {
            game.define(rules);
            rules.onAction(Probe.class, (zone, player, probe) -> Verdict.accept());
            rules.onAction(Transfer.class, ProbeRules::transfer);
            rules.onAction(Recount.class, ProbeRules::recount);
        };
    }

    static boolean include(Descriptor type) {
        return type.getFile().equals(Probe.getDescriptor().getFile());
    }

    /** Has no idempotency key on purpose: a key would hide the fault if the cluster ran the action twice. */
    private static Verdict transfer(Zone zone, Player player, Transfer transfer) {
        if (transfer.getCoins() <= 0 || transfer.getTo() <= 0 || NpcIds.isNpc(transfer.getTo())) {
            return Verdict.refuse("a transfer gives at least one coin to a character");
        }
        return Verdict.accept()
                .ifCommitted(Transaction.because("probe transfer")
                        .move(
                                player,
                                Holder.character(transfer.getTo()),
                                ProbeCoins.stackOf(player.id()),
                                transfer.getCoins()));
    }

    /** Refreshes the player's inventory. Its transactions commit in order, and each returns the stored inventory. */
    private static Verdict recount(Zone zone, Player player, Recount recount) {
        String stack = ProbeCoins.stackOf(player.id());
        if (player.holdings().count(stack) == 0) {
            zone.transact(Transaction.because("probe stock").once(stack).mint(player, stack, ProbeCoins.STOCK));
        }
        return Verdict.accept()
                .ifCommitted(Transaction.because("probe recount")
                        .mint(player, stack, 1)
                        .burn(player, stack, 1));
    }
}
