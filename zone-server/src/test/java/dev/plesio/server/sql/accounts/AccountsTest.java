package dev.plesio.server.sql.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Inspection;
import dev.plesio.server.sql.OnBothStores;
import dev.plesio.server.sql.inventory.LedgerHistory;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccountsTest extends OnBothStores {
    /** Some differ only in case, in a space, or in how an accent is encoded. */
    private static final List<String> NAMES = List.of(
            "Robert'); DROP TABLE characters;--",
            "' OR '1'='1",
            "\"quoted\" `back` \\' $$ $1 ?",
            "{a,\"b\"}",
            "NULL",
            "%_",
            "🦉 👩‍👩‍👧 龍",
            "caf\u00e9",
            "cafe\u0301",
            "ann",
            "Ann",
            "ann ",
            "1",
            "01",
            "1.0");

    @Test
    void characterKeepsItsFirstIdAndATakenIdGivesWayToTheNext() {
        assertThat(identify("ann", "Zoe", Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
        assertThat(identify("ann", "Zoe", 7)).isEqualTo(Long.MAX_VALUE);
        assertThat(identify("bob", "Zoe", Long.MAX_VALUE)).isEqualTo(1);
        assertThat(identify("ann", "Amy", 1)).isEqualTo(2);

        assertThat(charactersOf("ann")).containsExactly("Zoe", "Amy");
        assertThat(charactersOf("nobody")).isEmpty();
    }

    @Test
    void loginIsToldOfTheOthersOfItsAccountUntilTheyEnd() {
        identify("ann", "Ann", 1);
        identify("ann", "Bob", 2);
        identify("eve", "Eve", 3);
        logIn(Owner.character(3), 30);
        logIn(ANN, 10);
        assertThat(logIn(BOB, 20)).containsExactly(new Result.Login(1, 10), new Result.Login(2, 20));

        logOut(ANN, 10);
        logOut(BOB, 19);

        assertThat(open(ANN, 1).logins()).containsExactly(new Result.Login(2, 20));
    }

    @Test
    void namesWithQuotesEmojiOrSqlComeBackUnchangedWhereverTextIsKept() throws Exception {
        for (String name : NAMES) {
            long id = identify(name, name, 1);
            identify("many", name, 1);
            Owner group = Owner.group(name);
            open(group, 1);
            StoreTransaction.Step stack = new StoreTransaction.OfStack(null, group, name, id);
            StoreTransaction.Step item = new StoreTransaction.NewItem(group, name, new byte[0]);
            as(Result.Committed.class, store.execute(transaction(name, 1, save(group, 1, 1, name, id), stack, item)));
        }
        reopen();

        assertThat(charactersOf("many")).isEqualTo(NAMES);
        for (String name : NAMES) {
            long id = identify(name, name, 1_000);
            Owner group = Owner.group(name);
            assertThat(charactersOf(name)).containsExactly(name);
            assertThat(open(Owner.character(id), 1).groups()).containsExactly(group);
            assertThat(saved(group, 2)).isEqualTo(name);
            assertThat(inventory(group).stacks()).containsExactly(new Inventory.Stack(name, id));
            assertThat(inventory(group).items())
                    .extracting(Inventory.Item::type)
                    .containsExactly(name);
            assertThat(store.execute(transaction(name, 2, null, pay(null, ANN, 1))))
                    .isEqualTo(new Result.Repeated());
            assertThat(Inspection.history(storeRig.settings(), "group:" + name, Long.MAX_VALUE, 9)
                            .transactions())
                    .extracting(LedgerHistory.Transaction::reason)
                    .containsExactly("for " + name);
        }
        assertThat(audit().stacks()).containsOnlyKeys(NAMES);
    }

    @Test
    void textThatNoDatabaseKeepsFailsAloneAndIsNotTakenForAnotherName() {
        List<Result> results = store.execute(List.of(
                new Request.Identify("ann", "?", 1, 0),
                new Request.Identify("ann", "\ud83e", 2, 0),
                new Request.Identify("ann", "?\0", 3, 0),
                new Request.Identify("ann", "!", 4, 0)));

        assertThat(results)
                .containsExactly(
                        new Result.Identified(1),
                        new Result.Unavailable(),
                        new Result.Unavailable(),
                        new Result.Identified(4));
        assertThat(charactersOf("ann")).containsExactly("?", "!");
    }

    private long identify(String account, String name, long proposedId) {
        return as(Result.Identified.class, store.execute(new Request.Identify(account, name, proposedId, 0)))
                .character();
    }

    private List<String> charactersOf(String account) {
        return as(Result.Characters.class, store.execute(new Request.ListCharacters(account)))
                .names();
    }

    private List<Result.Login> logIn(Owner character, long login) {
        return as(Result.Opened.class, store.execute(new Request.Open(character, 1, login)))
                .logins();
    }

    private void logOut(Owner character, long login) {
        as(Result.Saved.class, store.execute(new Request.Save(character, 1, 1, new byte[0], login, List.of(), 0, 0)));
    }
}
