package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change of valuables that happens whole or not at all, and is written to the ledger. Immutable.
 *
 * <pre>{@code
 * Transaction.because("shop").burn(player, "gold", 30).mint(player, "potion", 1)
 * }</pre>
 *
 * Its steps are taken in order. It is refused if a giver does not hold what it gives. A step with a count of zero is
 * left out, and one with less is an {@link IllegalArgumentException}.
 */
public final class Transaction {
    private static final int MAX_STEPS = 64;
    private static final int MAX_NAME_CHARACTERS = 64;
    private static final int MAX_TEXT_CHARACTERS = 256;

    /** One step. One without a giver mints, and one without a taker burns. */
    public sealed interface Step {}

    /** A step with some of a stack. */
    public record OfStack(@Nullable Holder from, @Nullable Holder to, String stack, long count) implements Step {}

    /** A step with an item that exists. */
    public record OfItem(Holder from, @Nullable Holder to, long item) implements Step {}

    /** A step that makes an item. */
    public record NewItem(Holder to, Message data) implements Step {}

    private final String reason;
    private final @Nullable String key;
    private final List<Step> steps;
    private final FieldChanges saving;

    private Transaction(String reason, @Nullable String key, List<Step> steps, FieldChanges saving) {
        this.reason = reason;
        this.key = key;
        this.steps = steps;
        this.saving = saving;
    }

    /** Begins one with its reason for the ledger, of 1 to 256 characters. */
    public static Transaction because(String reason) {
        return new Transaction(
                Texts.checked("a transaction's reason", reason, MAX_TEXT_CHARACTERS),
                null,
                List.of(),
                FieldChanges.NONE);
    }

    /**
     * Gives it a key of 1 to 256 characters. Of all transactions with one key, only one ever commits. Without one, a key
     * is derived from the action, message, timer or answer that the rule runs for, so no retry or crash commits it twice.
     */
    public Transaction once(String newKey) {
        return new Transaction(
                reason, Texts.checked("a transaction's key", newKey, MAX_TEXT_CHARACTERS), steps, saving);
    }

    /** Makes some of a stack, whose name has 1 to 64 characters. */
    public Transaction mint(Holder to, String stack, long count) {
        return plus(null, to, stack, count);
    }

    public Transaction move(Holder from, Holder to, String stack, long count) {
        return plus(from, to, stack, count);
    }

    public Transaction burn(Holder from, String stack, long count) {
        return plus(from, null, stack, count);
    }

    /**
     * Makes a unique item. Its data never changes, so whoever accepts an item by its id gets what they saw. To improve
     * one, burn it and mint the better one.
     */
    public Transaction mintItem(Holder to, Message data) {
        return plus(new NewItem(to, data));
    }

    public Transaction moveItem(Holder from, Holder to, long item) {
        return plus(new OfItem(from, to, item));
    }

    public Transaction burnItem(Holder from, long item) {
        return plus(new OfItem(from, null, item));
    }

    /**
     * Also sets saved fields of the player or the lasting group that the rule runs for, if and when it commits. Each field
     * that is named gets its value in {@code values}, be that zero, unset or a shorter list. The others stay as they are.
     * Several calls add up. It is refused if another transaction changes one of these fields first, after this rule has run.
     *
     * <pre>{@code
     * .saving(hero.toBuilder().setVouchers(left - 1).build(), Hero.VOUCHERS_FIELD_NUMBER)
     * }</pre>
     *
     * @param values a message of that kind
     * @throws IllegalArgumentException if a number is not that of a saved field
     */
    public Transaction saving(Message values, int field, int... moreFields) {
        return new Transaction(reason, key, steps, saving.replacing(values, field, moreFields));
    }

    /**
     * The same for lists and maps, but the elements in {@code values} are added to those that the state has by then. So
     * two transactions that are under way at once both keep theirs.
     */
    public Transaction adding(Message values, int field, int... moreFields) {
        return new Transaction(reason, key, steps, saving.adding(values, field, moreFields));
    }

    /**
     * The same for the fields that a message has. They are merged as protobuf does it: a list is added to, a map is put
     * into, and any other field that is set replaces the old value.
     *
     * @throws IllegalArgumentException if the message is empty, unless its kind has only one saved field, which is then zero
     * @deprecated A proto3 message cannot tell a field that is 0, false or "" from one that was not set. Name the fields,
     *     with {@link #saving(Message, int, int...)} or {@link #adding}.
     */
    @Deprecated
    public Transaction saving(Message fields) {
        return new Transaction(reason, key, steps, saving.merging(fields));
    }

    public String reason() {
        return reason;
    }

    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    public List<Step> steps() {
        return steps;
    }

    /** What is merged into the state, once the {@link #clearedFields} have been cleared. */
    public Optional<Message> savedFields() {
        return Optional.ofNullable(saving.merged());
    }

    /** The numbers of the fields whose old values are dropped. */
    public List<Integer> clearedFields() {
        return saving.cleared();
    }

    private Transaction plus(@Nullable Holder from, @Nullable Holder to, String stack, long count) {
        Texts.checked("a stack's name", stack, MAX_NAME_CHARACTERS);
        if (count < 0) {
            throw new IllegalArgumentException("a count is zero or more, and not " + count);
        }
        return count == 0 ? this : plus(new OfStack(from, to, stack, count));
    }

    private Transaction plus(Step step) {
        if (steps.size() == MAX_STEPS) {
            throw new IllegalStateException("a transaction has at most " + MAX_STEPS + " steps");
        }
        return new Transaction(
                reason, key, Stream.concat(steps.stream(), Stream.of(step)).toList(), saving);
    }
}
