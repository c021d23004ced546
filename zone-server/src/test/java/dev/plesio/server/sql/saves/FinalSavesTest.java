package dev.plesio.server.sql.saves;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.StoreRig;
import dev.plesio.server.sql.StoredGame;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The final saves of actors that stop while the database is unavailable. */
class FinalSavesTest extends OnBothStores {
    private static final StoredGame GAME = new StoredGame("meadow", List.of(), 128);
    private static final Owner CRYPT = new Owner("zone:0,0");

    @Test
    void nextStartWritesWhatAStopHasKeptButNeverOverANewerSave() throws Exception {
        open(ANN, 5);
        open(BOB, 5);
        assertThat(stopWithoutTheStore(last(ANN, 5, "kept"), last(BOB, 5, "kept")))
                .isEmpty();
        open(BOB, 6);
        store.execute(new Request.Save(BOB, 6, 1, "newer".getBytes(UTF_8), 0, List.of(), 0, 2_000));
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);

        Files.write(file, Arrays.copyOf(whole, whole.length - 34));
        assertThatThrownBy(() -> start(storeRig)).hasMessageContainingAll(file.toString(), "damaged");
        Files.write(file, whole);
        try (StoreRig other = StoreRig.Kind.POSTGRESQL.in(folder)) {
            start(other);
        }
        assertThat(files()).containsExactly(file);
        start(storeRig);

        assertThat(List.of(saved(ANN, 7), saved(BOB, 7))).containsExactly("kept", "newer");
        assertThat(files()).isEmpty();
    }

    @Test
    void keptSavesAreLeftOutOfAStoreThatHasLostCommitsSince() throws Exception {
        open(ANN, 5);
        stopWithoutTheStore(last(ANN, 5, "shows a lost purchase"));
        storeRig.tamper("DELETE FROM commit_counts");

        start(storeRig);

        assertThat(saved(ANN, 6)).isNull();
        assertThat(files()).hasSize(1);
    }

    @Test
    void stopThatCanKeepThemNowhereSaysSo() throws Exception {
        open(ANN, 5);
        BatchingStore node = new BatchingStore(storeRig.openAs(1));
        storeRig.makeUnavailable();
        node.submit(last(ANN, 5, "lost"), result -> {});

        assertThat(node.closeKeepingSaves(Files.createFile(folder.resolve("a file"))))
                .hasValueSatisfying(
                        loss -> assertThat(loss).contains("neither in the store nor on this disk", "a file"));
    }

    @Test
    void anotherNodesSaveIsWrittenBeforeItsOwnerIsOpenedAndOneThatComesLaterIsCounted() throws Exception {
        open(ANN, 5);
        open(BOB, 5);
        ScheduledThreadPoolExecutor neverRuns =
                new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
        neverRuns.shutdown();
        PendingSaves pending = new PendingSaves(store, neverRuns);
        pending.add(last(ANN, 5, "in time"));

        List<Result> opened = pending.execute(List.of(new Request.Open(ANN, 6, 0), new Request.Open(BOB, 6, 0)));
        pending.add(last(ANN, 5, "in time"));
        pending.add(last(BOB, 5, "late"));
        pending.flush();

        assertThat(as(Result.Opened.class, opened.get(0)).data())
                .asString(UTF_8)
                .isEqualTo("in time");
        assertThat(saved(BOB, 6)).isNull();
        assertThat(pending.lost()).isOne();
        assertThat(pending.size()).isZero();
    }

    @Test
    void ownerThatNeverReadItsSaveAddsToItButOnlyUnderTheCurrentLogin() throws Exception {
        Saves.Character amended = Saves.Character.newBuilder()
                .setMap("crypt")
                .setEntrance(Saves.Pose.newBuilder().setX(1))
                .addEarlierAttempts(2)
                .addAmendments(Saves.Amendment.newBuilder().setNumber(3))
                .build();
        Saves.Character moved = Saves.Character.newBuilder()
                .setMap("crypt")
                .setPose(Saves.Pose.newBuilder().setX(9))
                .build();
        store.execute(new Request.Identify("ann", "Ann", 1, 0));
        store.execute(new Request.Open(ANN, 5, 77));
        store.execute(saveOf(ANN, 5, amended));
        open(CRYPT, 5);
        store.execute(saveOf(CRYPT, 5, door(false).addFirstStarts("dens").build()));

        assertThat(store.execute(new Request.FinalSave(saveOf(ANN, 6, moved), false, 76)))
                .isInstanceOf(Result.Stale.class);
        assertThat(Saves.Character.parseFrom(open(ANN, 5).data())).isEqualTo(amended);
        store.execute(new Request.FinalSave(saveOf(ANN, 6, moved), false, 77));
        store.execute(new Request.FinalSave(saveOf(CRYPT, 6, door(true).build()), false, 0));

        assertThat(Saves.Character.parseFrom(open(ANN, 7).data()))
                .isEqualTo(amended.toBuilder().setPose(moved.getPose()).build());
        Saves.Zone zone = Saves.Zone.parseFrom(open(CRYPT, 7).data());
        assertThat(zone.getFirstStartsList()).containsExactly("dens");
        assertThat(zone.getDoors(0).getBlocked()).isTrue();
    }

    private Optional<String> stopWithoutTheStore(Request.FinalSave... saves) throws Exception {
        Database database = storeRig.openAs(1);
        database.execute(transaction("purchase", 1, null, pay(null, ANN, 1)));
        BatchingStore node = new BatchingStore(database);
        storeRig.makeUnavailable();
        Stream.of(saves).forEach(save -> node.submit(save, result -> {}));
        Optional<String> loss = node.closeKeepingSaves(data());
        storeRig.makeAvailable();
        return loss;
    }

    private void start(StoreRig on) throws Exception {
        StoreSettings given = on.settings();
        BatchingStore.open(
                        new StoreSettings(given.url(), given.user(), given.password(), data(), 1, given.previous()),
                        GAME)
                .close();
    }

    private Path data() {
        return kind == StoreRig.Kind.SQLITE ? Path.of(storeRig.address()) : folder.resolve("data");
    }

    private List<Path> files() throws Exception {
        try (Stream<Path> files = Files.list(data())) {
            return files.filter(file -> file.toString().contains(".saves")).toList();
        }
    }

    private static Request.FinalSave last(Owner owner, long epoch, String data) {
        return new Request.FinalSave(
                new Request.Save(owner, epoch, 9, data.getBytes(UTF_8), 0, List.of(), 0, 1_000), true, 0);
    }

    private static Request.Save saveOf(Owner owner, long epoch, Message data) {
        return new Request.Save(owner, epoch, 1, data.toByteArray(), 0, List.of(), 0, epoch);
    }

    private static Saves.Zone.Builder door(boolean blocked) {
        return Saves.Zone.newBuilder().addDoors(Saves.Zone.Door.newBuilder().setBlocked(blocked));
    }
}
