package dev.plesio.server.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a subclass on a new SQLite store, and on a new PostgreSQL one. */
@ParameterizedClass
@EnumSource(Site.Kind.class)
abstract class OnBothStores {
    static final Owner ANN = Owner.character(1);
    static final Owner BOB = Owner.character(2);
    static final Owner GUILD = new Owner(Owner.Type.GROUP, "guild/Owls");

    @Parameter
    Site.Kind kind;

    @TempDir
    Path folder;

    Site site;
    Database store;

    @BeforeEach
    final void openStore() throws Exception {
        site = kind.in(folder);
        store = site.open();
    }

    @AfterEach
    final void closeStore() {
        if (site != null) {
            site.close();
        }
    }

    /** What follows can only come from the disk. */
    final void reopen() throws Exception {
        site.close();
        store = site.open();
    }

    final Result.Opened open(Owner owner, long epoch) {
        return as(Result.Opened.class, store.execute(new Request.Open(owner, epoch, 0)));
    }

    /** Opens the save, and so fences lower epochs out. */
    final String saved(Owner owner, long epoch) {
        byte[] data = open(owner, epoch).data();
        return data == null ? null : new String(data, UTF_8);
    }

    final Purse purse(Owner owner) {
        return as(Result.Opened.class, store.execute(new Request.Look(owner))).purse();
    }

    final long gold(Owner owner) {
        return purse(owner).stacks().stream()
                .filter(stack -> stack.name().equals("gold"))
                .mapToLong(Purse.Stack::count)
                .sum();
    }

    final Result transact(Deal.Step... steps) {
        return store.execute(deal(UUID.randomUUID().toString(), 1, null, steps));
    }

    final Result.Committed commit(Deal.Step... steps) {
        return as(Result.Committed.class, transact(steps));
    }

    /** The ledger must explain all that is held. */
    final Audit audit() throws Exception {
        Audit audit = Inspection.check(site.settings());
        assertThat(audit.problems()).isEmpty();
        return audit;
    }

    static Request.Save save(Owner owner, long epoch, long revision, String data, Long... members) {
        return new Request.Save(owner, epoch, revision, data.getBytes(UTF_8), 0, List.of(members), 0, 0);
    }

    static Request.Transact deal(String key, long attempt, Request.Save save, Deal.Step... steps) {
        return new Request.Transact(new Deal(key, attempt, "for " + key, 1_000, List.of(steps)), save);
    }

    static Deal.Step pay(Owner from, Owner to, long gold) {
        return new Deal.OfStack(from, to, "gold", gold);
    }

    static <T extends Result> T as(Class<T> type, Result result) {
        assertThat(result).isInstanceOf(type);
        return type.cast(result);
    }
}
