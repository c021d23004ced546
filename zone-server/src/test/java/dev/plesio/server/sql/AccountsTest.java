package dev.plesio.server.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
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
            Owner group = new Owner(Owner.Type.GROUP, name);
            open(group, 1);
            Deal.Step stack = new Deal.OfStack(null, group, name, id);
            Deal.Step item = new Deal.NewItem(group, name, new byte[0]);
            as(Result.Committed.class, store.execute(deal(name, 1, save(group, 1, 1, name, id), stack, item)));
        }
        reopen();

        assertThat(charactersOf("many")).isEqualTo(NAMES);
        for (String name : NAMES) {
            long id = identify(name, name, 1_000);
            Owner group = new Owner(Owner.Type.GROUP, name);
            assertThat(charactersOf(name)).containsExactly(name);
            assertThat(open(Owner.character(id), 1).groups()).containsExactly(group);
            assertThat(saved(group, 2)).isEqualTo(name);
            assertThat(purse(group).stacks()).containsExactly(new Purse.Stack(name, id));
            assertThat(purse(group).items()).extracting(Purse.Item::type).containsExactly(name);
            assertThat(store.execute(deal(name, 2, null, pay(null, ANN, 1)))).isEqualTo(new Result.Repeated());
            assertThat(Inspection.history(site.settings(), "group:" + name, Long.MAX_VALUE, 9)
                            .transactions())
                    .extracting(History.Transaction::reason)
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
