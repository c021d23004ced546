package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.ClaimTitle;
import dev.plesio.examples.sandbox.v1.Letter;
import dev.plesio.examples.sandbox.v1.LetterRead;
import dev.plesio.examples.sandbox.v1.SendLetter;
import dev.plesio.examples.sandbox.v1.Settler;
import dev.plesio.examples.sandbox.v1.TakeLetter;
import dev.plesio.examples.sandbox.v1.Title;
import dev.plesio.game.Page;
import dev.plesio.game.Player;
import dev.plesio.game.Row;
import dev.plesio.game.Rules;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.util.regex.Pattern;

/** Each title belongs to one settler, and is the address of its mailbox. A letter can carry coins. */
final class Post {
    private static final Table<Title> TITLES = Table.of(Title.class);
    private static final Pattern TITLE = Pattern.compile("\\p{L}[\\p{L} ]{0,22}\\p{L}");

    private Post() {}

    static void define(Rules rules) {
        rules.records(Title.class);
        rules.records(Letter.class);
        rules.onAction(ClaimTitle.class, Post::claim);
        rules.onQuery(
                SendLetter.class,
                Title.class,
                (zone, settler, send) -> TITLE.matcher(send.getTitle()).matches()
                        ? TITLES.rowIgnoringCase(send.getTitle()).find()
                        : TITLES.lowest(0),
                Post::send);
        rules.onQuery(
                TakeLetter.class,
                Letter.class,
                (zone, settler, take) ->
                        Table.ofPlayer(Letter.class, settler.id()).lowest(1),
                Post::take);
    }

    private static Verdict claim(Zone zone, Player settler, ClaimTitle claim) {
        String title = claim.getTitle();
        if (!TITLE.matcher(title).matches()) {
            return Verdict.refuse("a title has 2 to 24 letters");
        }
        String before = settler.state(Settler.class).getTitle();
        Transaction change = Transaction.because("title");
        if (!before.isEmpty()) {
            change = change.delete(TITLES.rowIgnoringCase(before).ownedBy(settler.id()));
        }
        return Verdict.accept()
                .ifCommitted(change.insert(
                                TITLES.rowIgnoringCase(title).ownedBy(settler.id()),
                                Title.newBuilder().setText(title).build())
                        .saving(Settler.newBuilder().setTitle(title).build(), Settler.TITLE_FIELD_NUMBER));
    }

    private static Verdict send(Zone zone, Player sender, SendLetter send, Page<Title> titles) {
        if (titles.found().isEmpty()) {
            return Verdict.refuse("nobody has that title");
        }
        Row.Key<Letter> letter =
                Table.ofPlayer(Letter.class, titles.found().get().key().owner()).newRow(zone);
        Transaction posted = Transaction.because("letter")
                .insert(
                        letter,
                        Letter.newBuilder()
                                .setSender(sender.name())
                                .setText(send.getText())
                                .build());
        long coins = Integer.toUnsignedLong(send.getCoins());
        return Verdict.accept().ifCommitted(coins == 0 ? posted : posted.move(sender, letter, Sandbox.COIN, coins));
    }

    private static Verdict take(Zone zone, Player settler, TakeLetter take, Page<Letter> mailbox) {
        if (mailbox.rows().isEmpty()) {
            return Verdict.refuse("no letters");
        }
        Row<Letter> letter = mailbox.rows().get(0);
        return Verdict.accept()
                .withReply(LetterRead.newBuilder()
                        .setSender(letter.data().getSender())
                        .setText(letter.data().getText())
                        .setCoins(letter.holdings().count(Sandbox.COIN))
                        .build())
                .ifCommitted(Transaction.because("letter taken")
                        .moveAll(letter.key(), settler)
                        .delete(letter.key()));
    }
}
