package dev.plesio.server.sql.saves;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.OnBothStores;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SaveTableTest extends OnBothStores {
    private static final Result SAVED = new Result.Saved(null);

    @Test
    void everyByteOfASaveComesBackAndAnEmptySaveIsNotNone() throws Exception {
        Owner zone = new Owner("zone:1");
        byte[] data = new byte[200_000];
        new Random(1).nextBytes(data);
        assertThat(saved(ANN, 1)).isNull();
        assertThat(saved(zone, 1)).isNull();

        store.execute(new Request.Save(zone, 1, 1, data, 0, List.of(), 0, 0));
        store.execute(save(ANN, 1, 1, ""));
        reopen();

        assertThat(open(zone, 2).data()).isEqualTo(data);
        assertThat(saved(ANN, 2)).isEmpty();
    }

    @Test
    void writerIsFencedOutOnceAHigherEpochHasOpenedItsSaveThroughAnotherNode() throws Exception {
        long high = Long.MAX_VALUE - 1;
        Database former = storeRig.open();
        former.execute(new Request.Open(ANN, 5, 0));
        assertThat(former.execute(save(ANN, 5, 1, "in time"))).isEqualTo(SAVED);

        assertThat(saved(ANN, high)).isEqualTo("in time");

        assertThat(former.execute(save(ANN, 5, 2, "too late"))).isEqualTo(new Result.Stale(high));
        assertThat(former.execute(new Request.Open(ANN, 6, 0))).isEqualTo(new Result.Stale(high));
        assertThat(saved(ANN, high)).isEqualTo("in time");
    }

    @Test
    void onlyTheEpochThatOpenedASaveWritesIt() {
        assertThat(store.execute(save(ANN, 5, 1, "unopened"))).isEqualTo(new Result.Stale(0));
        open(ANN, 5);
        assertThat(store.execute(save(ANN, 6, 1, "unopened"))).isEqualTo(new Result.Stale(5));
        assertThat(saved(ANN, 6)).isNull();
    }

    @Test
    void overtakenRevisionIsDroppedAndANewEpochRestartsTheCount() {
        open(ANN, 1);
        store.execute(save(ANN, 1, 9, "ninth"));
        assertThat(saved(ANN, 1)).isEqualTo("ninth");

        assertThat(store.execute(save(ANN, 1, 8, "eighth"))).isEqualTo(SAVED);
        assertThat(store.execute(save(ANN, 1, 9, "ninth again"))).isEqualTo(SAVED);
        assertThat(saved(ANN, 2)).isEqualTo("ninth");

        store.execute(save(ANN, 2, 1, "first"));
        assertThat(saved(ANN, 3)).isEqualTo("first");
    }

    @Test
    void requestsThatShareACommitSeeEachOtherInOrder() {
        List<Result> results = store.execute(List.of(
                new Request.Open(ANN, 1, 0),
                save(ANN, 1, 2, "second"),
                save(ANN, 1, 1, "first"),
                new Request.Open(ANN, 2, 0),
                save(ANN, 1, 3, "too late")));

        assertThat(as(Result.Opened.class, results.get(3)).data()).asString().isEqualTo("second");
        assertThat(results.get(4)).isEqualTo(new Result.Stale(2));
        assertThat(saved(ANN, 3)).isEqualTo("second");
    }

    @Test
    void characterLearnsOfTheGroupsWhoseLastSaveListsIt() {
        Owner party = Owner.group("party/1");
        open(GUILD, 1);
        open(party, 1);
        store.execute(save(GUILD, 1, 1, "", 1L, 2L));
        store.execute(save(party, 1, 1, "", 1L));

        store.execute(save(GUILD, 1, 2, "", 1L, 3L));

        assertThat(open(ANN, 1).groups()).containsExactly(GUILD, party);
        assertThat(open(BOB, 1).groups()).isEmpty();
        assertThat(open(Owner.character(3), 1).groups()).containsExactly(GUILD);
    }

    @Test
    void saverWhoseInventoryIsOutOfDateIsGivenTheNewOne() {
        open(ANN, 1);
        commit(pay(null, ANN, 7));

        assertThat(store.execute(save(ANN, 1, 1, ""))).isEqualTo(new Result.Saved(inventory(ANN)));
        assertThat(store.execute(new Request.Save(
                        ANN, 1, 2, new byte[0], 0, List.of(), inventory(ANN).version(), 0)))
                .isEqualTo(SAVED);
    }
}
