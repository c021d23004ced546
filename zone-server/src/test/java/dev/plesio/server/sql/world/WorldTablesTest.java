package dev.plesio.server.sql.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.Dumps;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.StoredGame;
import dev.plesio.server.sql.inventory.LedgerHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorldTablesTest extends OnBothStores {
    private static final ZoneKey ZONE = new ZoneKey(0, 0);
    private static final Area SQUARE = Area.of(ZONE, 128);
    private static final Owner CHEST = Owner.npc(WorldKey.MAIN, 9);
    private static final Result GONE = new Result.Refused(0, Result.Shortfall.GONE);

    private long revision;

    @Test
    void npcsAreFoundByWhereTheyStandWhoeverHasSavedThem() {
        save(Saves.Zone.newBuilder()
                .addAllNpcs(List.of(npc(1, 5, 5), npc(2, 133, 5), npc(3, -5, 5), npc(4, 300, 132), npc(5, 5, 133))));

        assertThat(read(SQUARE).npcs()).containsOnlyKeys(1L);
        assertThat(read(new Area(-512, 0, 512, 128)).npcs()).containsOnlyKeys(1L, 2L, 3L, 4L);
    }

    @Test
    void removedNpcIsNotBroughtBackByALateSaveNorRemovedTwice() throws Exception {
        commit(new StoreTransaction.NewNpc(CHEST, npc(9, 1, 1).toByteArray()), pay(null, CHEST, 5));
        commit(new StoreTransaction.OfAll(CHEST, ANN), new StoreTransaction.NpcRemoval(CHEST));

        save(Saves.Zone.newBuilder().addNpcs(npc(9, 2, 2)));

        assertThat(transact(new StoreTransaction.NpcRemoval(CHEST), pay(null, BOB, 5)))
                .isEqualTo(GONE);
        assertThat(transact(pay(ANN, CHEST, 1))).isEqualTo(GONE);
        assertThat(read(SQUARE).npcs()).isEmpty();
        assertThat(gold(ANN)).isEqualTo(5);
        audit();
    }

    @Test
    void auditExplainsWhatARuleHasBurntAndFindsValuablesWithoutAnNpc() throws Exception {
        Owner other = Owner.npc(WorldKey.MAIN, 10);
        save(Saves.Zone.newBuilder().addNpcs(npc(9, 1, 1)).addNpcs(npc(10, 1, 1)));
        commit(
                pay(null, CHEST, 5),
                new StoreTransaction.NewItem(CHEST, "game.Sword", new byte[1]),
                pay(null, other, 1));

        save(Saves.Zone.newBuilder()
                .addNpcs(Saves.Zone.Npc.newBuilder().setId(9).setFate(Saves.Zone.Fate.FATE_REMOVED)));

        assertThat(audit().stacks().get("gold").burnt()).isEqualTo(5);
        assertThat(Inspection.history(storeRig.settings(), "npc:main/9", Long.MAX_VALUE, 9)
                        .transactions())
                .map(LedgerHistory.Transaction::reason)
                .endsWith("the NPC was removed");
        storeRig.tamper("DELETE FROM npcs");
        assertThat(Inspection.check(storeRig.settings()).problems())
                .containsExactly("npc:main/10 holds valuables, but is not in the world");
    }

    @Test
    void paidTimerStaysInTheRowUntilASaveIncludesIt() {
        save(Saves.Zone.newBuilder().addNpcs(npc(9, 1, 1)));
        Saves.Amendment timer = Saves.Amendment.newBuilder()
                .addTimers(Saves.Timer.newBuilder().setDueMs(7))
                .build();
        commit(new StoreTransaction.NpcTimer(CHEST, StatePatches.pack(timer)));

        save(Saves.Zone.newBuilder().addNpcs(npc(9, 2, 2)));
        assertThat(row(9).getAmendmentsList())
                .containsExactly(timer.toBuilder().setNumber(1).build());
        save(Saves.Zone.newBuilder().addNpcs(npc(9, 2, 2).toBuilder().setAmended(1)));
        assertThat(row(9).getAmendmentsList()).isEmpty();
    }

    @Test
    void unpinningASmallerZoneLeavesTheRestOfItsFormerZonePinned() {
        Area corner = Area.of(ZONE, 64);
        save(Saves.Zone.newBuilder().setArea(SQUARE.toSave()).setPinned(true));

        save(Saves.Zone.newBuilder().setArea(corner.toSave()).setPinned(false));

        assertThat(read(corner).pinned()).isFalse();
        assertThat(List.of(new ZoneKey(0, 1), new ZoneKey(1, 0), new ZoneKey(1, 1)))
                .allMatch(zone -> read(Area.of(zone, 64)).pinned());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void zoneSaveOfAnOlderFormatMovesToRowsOnce(int format) throws Exception {
        storeRig.close();
        storeRig = kind.in(folder);
        String dump = "compatibility/store-" + format + "." + kind.name().toLowerCase(Locale.ROOT) + ".sql";
        Dumps.restore(kind, storeRig, Path.of(System.getProperty("plesio.root"), dump));
        store = storeRig.open();
        Saves.Zone old =
                Saves.Zone.parseFrom(open(new Owner("zone:-1,2@crypt/a"), 7).data());
        WorldKey crypt = new WorldKey("crypt", "a");

        List<String> settings =
                List.of("store.url=", "store.password=", storeRig.assignment(), "store.previous-zone-size=100");
        for (int start = 0; start < 2; start++) {
            BatchingStore.open(Settings.readStore(null, settings), new StoredGame("meadow", List.of("game.Thing"), 64))
                    .close();
        }

        assertThat(store.execute(new Request.ReadArea(crypt, new Area(-500, -500, 500, 500), 1)))
                .isEqualTo(new Result.AreaContents(
                        Map.of(9L, Vec3.of(1.5, -2)),
                        List.of(new Patch(-3, 4, 1, 2, true)),
                        List.of(new Result.FirstStart("dens", new Area(-100, 200, 0, 300))),
                        false));
        assertThat(as(Result.Npcs.class, store.execute(new Request.ReadNpcs(crypt, List.of(9L))))
                        .npcs())
                .map(Result.StoredNpc::saved)
                .containsExactly(old.getNpcs(0));
    }

    private void save(Saves.Zone.Builder changes) {
        open(Owner.area(ZONE), 1);
        byte[] data = changes.build().toByteArray();
        as(
                Result.Saved.class,
                store.execute(new Request.Save(Owner.area(ZONE), 1, ++revision, data, 0, List.of(), 0, 1_000)));
    }

    private Result.AreaContents read(Area area) {
        return as(Result.AreaContents.class, store.execute(new Request.ReadArea(WorldKey.MAIN, area, 1)));
    }

    private Saves.Zone.Npc row(long id) {
        return as(Result.Npcs.class, store.execute(new Request.ReadNpcs(WorldKey.MAIN, List.of(id))))
                .npcs()
                .get(0)
                .saved();
    }

    private static Saves.Zone.Npc npc(long id, double x, double y) {
        return Saves.Zone.Npc.newBuilder()
                .setId(id)
                .setPose(Saves.Pose.newBuilder().setX(x).setY(y))
                .build();
    }
}
