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
    private final @Nullable Message saving;

    private Transaction(String reason, @Nullable String key, List<Step> steps, @Nullable Message saving) {
        this.reason = reason;
        this.key = key;
        this.steps = steps;
        this.saving = saving;
    }

    /** Begins one with its reason for the ledger, of 1 to 256 characters. */
    public static Transaction because(String reason) {
        return new Transaction(
                Texts.checked("a transaction's reason", reason, MAX_TEXT_CHARACTERS), null, List.of(), null);
    }

    /**
     * Gives it a key of 1 to 256 characters. Of all transactions with one key, only one ever commits. Without a key it
     * still commits at most once, however often the nodes repeat it.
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
     * Also changes the state of the player or the lasting group that the rule runs for, if and when it commits. The
     * fields are merged as protobuf does it: a list is added to, a map is put into, and any other field that is set
     * replaces the old value.
     *
     * @param fields a message of that kind, with only saved fields
     */
    public Transaction saving(Message fields) {
        return new Transaction(reason, key, steps, fields);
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

    public Optional<Message> savedFields() {
        return Optional.ofNullable(saving);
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
