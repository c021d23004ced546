package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.v1.Grant;
import dev.plesio.game.Holder;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;

/** The operator command that gives a character gold or potions. The server commits it once per idempotency key. */
public final class Grants {
    private static final int MAX_COUNT = 100_000;
    private static final int MAX_NOTE_CHARACTERS = 200;

    private Grants() {}

    public static void define(Rules rules) {
        rules.onCommand(Grant.class, Grants::grant);
    }

    private static Verdict grant(Grant grant) {
        long gold = Integer.toUnsignedLong(grant.getGold());
        long potions = Integer.toUnsignedLong(grant.getPotions());
        if (grant.getCharacter() <= 0) {
            return Verdict.refuse("a grant needs a character");
        }
        if (gold + potions == 0 || Math.max(gold, potions) > MAX_COUNT) {
            return Verdict.refuse("a grant gives some gold or potions, and at most " + MAX_COUNT + " of each");
        }
        if (grant.getNote().isBlank() || grant.getNote().length() > MAX_NOTE_CHARACTERS) {
            return Verdict.refuse("a grant needs a note of up to " + MAX_NOTE_CHARACTERS + " characters");
        }
        Holder recipient = Holder.character(grant.getCharacter());
        return Verdict.accept()
                .ifCommitted(Transaction.because("grant: " + grant.getNote())
                        .mint(recipient, Inventory.GOLD, gold)
                        .mint(recipient, Inventory.POTIONS, potions));
    }
}
