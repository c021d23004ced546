package dev.plesio.server.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.inventory.LedgerAudit;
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
@EnumSource(StoreRig.Kind.class)
public abstract class OnBothStores {
    public static final Owner ANN = Owner.character(1);
    public static final Owner BOB = Owner.character(2);
    public static final Owner GUILD = Owner.group("guild/Owls");

    @Parameter
    public StoreRig.Kind kind;

    @TempDir
    public Path folder;

    public StoreRig storeRig;
    public Database store;

    @BeforeEach
    final void openStore() throws Exception {
        storeRig = kind.in(folder);
        store = storeRig.open();
    }

    @AfterEach
    final void closeStore() {
        if (storeRig != null) {
            storeRig.close();
        }
    }

    /** What follows can only come from the disk. */
    public final void reopen() throws Exception {
        storeRig.close();
        store = storeRig.open();
    }

    public final Result.Opened open(Owner owner, long epoch) {
        return as(Result.Opened.class, store.execute(new Request.Open(owner, epoch, 0)));
    }

    /** Opens the save, and so fences lower epochs out. */
    public final String saved(Owner owner, long epoch) {
        byte[] data = open(owner, epoch).data();
        return data == null ? null : new String(data, UTF_8);
    }

    public final Inventory inventory(Owner owner) {
        return as(Result.Opened.class, store.execute(new Request.ReadInventory(owner)))
                .inventory();
    }

    public final long gold(Owner owner) {
        return inventory(owner).stacks().stream()
                .filter(stack -> stack.name().equals("gold"))
                .mapToLong(Inventory.Stack::count)
                .sum();
    }

    public final Result transact(StoreTransaction.Step... steps) {
        return store.execute(transaction(UUID.randomUUID().toString(), 1, null, steps));
    }

    public final Result.Committed commit(StoreTransaction.Step... steps) {
        return as(Result.Committed.class, transact(steps));
    }

    /** The ledger must explain all that is held. */
    public final LedgerAudit audit() throws Exception {
        LedgerAudit audit = Inspection.check(storeRig.settings());
        assertThat(audit.problems()).isEmpty();
        return audit;
    }

    public static Request.Save save(Owner owner, long epoch, long revision, String data, Long... members) {
        return new Request.Save(owner, epoch, revision, data.getBytes(UTF_8), 0, List.of(members), 0, 0);
    }

    public static Request.Transact transaction(
            String key, long attempt, Request.Save save, StoreTransaction.Step... steps) {
        return new Request.Transact(new StoreTransaction(key, attempt, "for " + key, 1_000, List.of(steps)), save);
    }

    public static StoreTransaction.Step pay(Owner from, Owner to, long gold) {
        return new StoreTransaction.OfStack(from, to, "gold", gold);
    }

    public static <T extends Result> T as(Class<T> type, Result result) {
        assertThat(result).isInstanceOf(type);
        return type.cast(result);
    }
}
