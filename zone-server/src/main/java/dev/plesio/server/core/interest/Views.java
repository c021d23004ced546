package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The views of one {@link WorldReplica}, by number. Entities list their viewers by these numbers and not by reference:
 * the lists change all the time, and the garbage collector would have to rescan each changed list of references.
 */
final class Views {
    private final List<@Nullable View> byNumber = new ArrayList<>();
    private final IntArrayList freeNumbers = new IntArrayList();

    /** Returns the view's number. */
    int add(View view) {
        if (freeNumbers.isEmpty()) {
            byNumber.add(view);
            return byNumber.size() - 1;
        }
        int number = freeNumbers.popInt();
        byNumber.set(number, view);
        return number;
    }

    void remove(int number) {
        byNumber.set(number, null);
        freeNumbers.add(number);
    }

    View get(int number) {
        return Objects.requireNonNull(byNumber.get(number));
    }

    void forEach(Consumer<View> action) {
        for (View view : byNumber) {
            if (view != null) {
                action.accept(view);
            }
        }
    }
}
