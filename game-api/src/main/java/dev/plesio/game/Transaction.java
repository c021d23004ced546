package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An atomic change to inventories, which is recorded in the ledger, and to the world. Immutable.
 *
 * <pre>{@code
 * Transaction.because("shop").burn(player, "gold", 30).mint(player, "potion", 1)
 * }</pre>
 *
 * <p>The steps, at most 64, are applied in order. If a giver lacks what a step takes from it, the whole transaction is
 * refused. A step with a count of zero is omitted, and a negative count throws {@link IllegalArgumentException}.
 *
 * <p>Any rule may take from any holder, so the game must check that the giver consents.
 */
public final class Transaction {
    private static final int MAX_STEPS = 64;
    private static final int MAX_NAME_CHARACTERS = 64;
    private static final int MAX_TEXT_CHARACTERS = 256;

    /** One step of a transaction. A step without a giver creates, and a step without a recipient destroys. */
    public sealed interface Step {}

    /** Creates, transfers or destroys an amount of a stack. */
    public record OfStack(@Nullable Holder from, @Nullable Holder to, String stack, long count) implements Step {}

    /** Transfers or destroys an existing item. */
    public record OfItem(Holder from, @Nullable Holder to, long item) implements Step {}

    /** Creates an item. */
    public record NewItem(Holder to, Message data) implements Step {}

    /** A step that concerns an NPC or a timer. */
    public sealed interface WorldStep extends Step {}

    /** Creates an NPC. */
    public record NewNpc(Message state, Vec3 position) implements WorldStep {}

    /** Holds back an NPC that the rule has spawned. */
    public record HeldNpc(Npc npc) implements WorldStep {}

    /** How the server's NPCs learn that they have become a {@link HeldNpc}. Games do not use it. */
    public interface Holdable {
        void holdBack();
    }

    /** Removes an NPC. */
    public record Removal(Entity npc) implements WorldStep {}

    /** Sets a timer of an NPC, or without one of the entity or group that the rule runs for. */
    public record Timer(@Nullable Entity npc, Duration delay, Message message) implements WorldStep {}

    /** Transfers everything that a holder has. */
    public record OfAll(Holder from, Holder to) implements Step {}

    /**
     * Writes, deletes or checks a record.
     *
     * @param number the score, the amount to add to it, or the expected revision
     */
    public record OfRow(
            Row.Key<?> row, RowChange change, @Nullable Message data, long number) implements Step {}

    /** What a step does to a record. */
    public enum RowChange {
        INSERT,
        PUT,
        PUT_IF_HIGHER,
        PUT_IF_LOWER,
        ADD_SCORE,
        DELETE,
        EXPECT
    }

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

    /** Creates an empty transaction. The reason, of 1 to 256 characters, is recorded in the ledger. */
    public static Transaction because(String reason) {
        return new Transaction(
                Texts.checked("a transaction's reason", reason, MAX_TEXT_CHARACTERS),
                null,
                List.of(),
                FieldChanges.NONE);
    }

    /**
     * Sets an idempotency key of 1 to 256 characters. Only one transaction with a given key ever commits.
     *
     * <p>Without this, the key is derived from the action, message, timer or answer that triggered the rule, so a retry
     * or a crash still cannot commit it twice. Other triggers, such as {@code every} and {@code onJoin}, count as a new
     * event each time.
     */
    public Transaction once(String newKey) {
        return new Transaction(
                reason, Texts.checked("a transaction's key", newKey, MAX_TEXT_CHARACTERS), steps, saving);
    }

    /** Creates an amount of a stack, such as gold. A stack's name has 1 to 64 characters. */
    public Transaction mint(Holder to, String stack, long count) {
        return plus(null, to, stack, count);
    }

    /** Transfers an amount of a stack. */
    public Transaction move(Holder from, Holder to, String stack, long count) {
        return plus(from, to, stack, count);
    }

    /** Destroys an amount of a stack. */
    public Transaction burn(Holder from, String stack, long count) {
        return plus(from, null, stack, count);
    }

    /**
     * Creates a unique item. Its data is immutable, so a player who accepts an item by its id gets exactly what was
     * shown. To upgrade an item, burn it and mint a new one.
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

    /** Transfers all the stacks and items that a holder has at this step, which may be none. */
    public Transaction moveAll(Holder from, Holder to) {
        return plus(new OfAll(from, to));
    }

    /** Creates a record with a score of zero. The transaction is refused with {@code already taken} if it exists. */
    public <R extends Message> Transaction insert(Row.Key<R> row, R data) {
        return insert(row, data, 0);
    }

    public <R extends Message> Transaction insert(Row.Key<R> row, R data, long score) {
        return plus(new OfRow(row, RowChange.INSERT, data, score));
    }

    /** Creates or replaces a record, with a score of zero. Its data may be up to 4,096 bytes encoded. */
    public <R extends Message> Transaction put(Row.Key<R> row, R data) {
        return put(row, data, 0);
    }

    public <R extends Message> Transaction put(Row.Key<R> row, R data, long score) {
        return plus(new OfRow(row, RowChange.PUT, data, score));
    }

    /** Keeps a personal best: like {@link #put}, but leaves a record whose score is this high already as it is. */
    public <R extends Message> Transaction putIfHigher(Row.Key<R> row, R data, long score) {
        return plus(new OfRow(row, RowChange.PUT_IF_HIGHER, data, score));
    }

    /** Like {@link #putIfHigher}, where the lowest score is best. */
    public <R extends Message> Transaction putIfLower(Row.Key<R> row, R data, long score) {
        return plus(new OfRow(row, RowChange.PUT_IF_LOWER, data, score));
    }

    /** Like {@link #put}, but adds to the score that the record has at commit time. The amount may be negative. */
    public <R extends Message> Transaction addScore(Row.Key<R> row, R data, long amount) {
        return plus(new OfRow(row, RowChange.ADD_SCORE, data, amount));
    }

    /**
     * Deletes a record. The transaction is refused with {@code no such record} if there is none, so a letter is claimed
     * once. It is also refused if it leaves valuables in the record.
     *
     * <pre>{@code
     * Transaction.because("claim").moveAll(letter, player).delete(letter)
     * }</pre>
     */
    public Transaction delete(Row.Key<?> row) {
        return plus(new OfRow(row, RowChange.DELETE, null, 0));
    }

    /** Refuses the transaction if a record has been written or deleted since it was read. Put this before the write. */
    public Transaction ifUnchanged(Row<?> row) {
        return plus(new OfRow(row.key(), RowChange.EXPECT, null, row.revision()));
    }

    /**
     * Creates an NPC, if and when the transaction commits. One of a {@linkplain Rules#lasting lasting} kind is saved
     * in the same commit, so no crash leaves the payment without it.
     *
     * <pre>{@code
     * Transaction.because("build").burn(player, "stone", 5).spawn(Wall.getDefaultInstance(), spot)
     * }</pre>
     */
    public Transaction spawn(Message state, Vec3 position) {
        return plus(new NewNpc(state, position));
    }

    /**
     * Like {@link #spawn(Message, Vec3)}, for an NPC that this rule has {@linkplain Zone#spawn spawned} in order to
     * turn it, set its timers or give it something. It then appears only if the transaction commits, and so not if
     * the rule never starts that. The rule cannot change it once the transaction has started.
     *
     * <pre>{@code
     * Npc grave = zone.spawn(Grave.getDefaultInstance(), player.position());
     * zone.transact(Transaction.because("death").spawn(grave).move(player, grave, "gold", lost));
     * }</pre>
     */
    public Transaction spawn(Npc spawned) {
        if (spawned instanceof Holdable holdable) {
            holdable.holdBack();
        }
        return plus(new HeldNpc(spawned));
    }

    /**
     * Removes an NPC of any kind. The transaction is refused with {@code the entity is gone} if another has removed
     * it, so of two players who loot it, one is rewarded. Whatever it still holds after the earlier steps is burnt.
     */
    public Transaction remove(Entity npc) {
        return plus(new Removal(npc));
    }

    /**
     * Sets a timer of the player, lasting group or lasting NPC that the rule runs for, and saves it in the same commit.
     * The message's type must be {@linkplain Rules#lasting lasting}. The delay counts from now. The rule
     * fails if the owner's kind has no rule for that type.
     */
    public Transaction after(Duration delay, Message message) {
        return plus(new Timer(null, delay, message));
    }

    /** Like {@link #after(Duration, Message)}, for a timer of any lasting NPC, such as a furnace that was paid for. */
    public Transaction after(Entity npc, Duration delay, Message message) {
        return plus(new Timer(npc, delay, message));
    }

    /**
     * Also sets {@code saved} fields, if and when the transaction commits. The fields are those of the player or
     * persistent group that the rule runs for.
     *
     * <p>Each named field gets its value from {@code values}, even if that is zero, unset or a shorter list. Other
     * fields are unchanged, and several calls accumulate. The transaction is refused if another one changes any of
     * these fields between this rule and the commit.
     *
     * <pre>{@code
     * .saving(hero.toBuilder().setVouchers(left - 1).build(), Hero.VOUCHERS_FIELD_NUMBER)
     * }</pre>
     *
     * @param values a message of the state's type
     * @throws IllegalArgumentException if a field number is not that of a saved field
     */
    public Transaction saving(Message values, int field, int... moreFields) {
        return new Transaction(reason, key, steps, saving.replacing(values, field, moreFields));
    }

    /**
     * Like {@link #saving(Message, int, int...)}, but adds the elements in {@code values} to the named lists and maps,
     * whatever they contain at commit time. Two concurrent transactions therefore both keep their elements.
     */
    public Transaction adding(Message values, int field, int... moreFields) {
        return new Transaction(reason, key, steps, saving.adding(values, field, moreFields));
    }

    /**
     * Also saves the fields that the caller sets in a new message, by protobuf's merge rules: lists are appended to, map
     * entries are put, and any other field replaces the old value, even with zero.
     *
     * <pre>{@code
     * .saving(Hero.newBuilder().setVouchers(left - 1).addQuests("wolves").build())
     * }</pre>
     *
     * <p>A proto3 message cannot distinguish a field that is 0, false or "" from one that is not set. So the calling
     * method must build the message itself, in one chain of calls, from which the fields are read. For any other
     * message, name the fields with {@link #saving(Message, int, int...)} or {@link #adding}.
     *
     * @throws IllegalArgumentException if no field is set, or if it cannot be told whether a field was set to zero
     */
    public Transaction saving(Message fields) {
        StackWalker.StackFrame caller = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.skip(1).findFirst().orElseThrow());
        return new Transaction(reason, key, steps, saving.merging(fields, BuilderCalls.at(caller)));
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

    /** The message that is merged into the state after the {@link #clearedFields} are cleared. */
    public Optional<Message> savedFields() {
        return Optional.ofNullable(saving.merged());
    }

    /** The numbers of the fields whose old values are discarded. */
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
