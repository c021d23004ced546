package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The views of one mirror, by number. Entities list their viewers by those, since the garbage collector must look again
 * at each list of references that changes, and all of them change every second.
 */
final class Views {
    private final List<@Nullable View> byNumber = new ArrayList<>();
    private final IntArrayList freeNumbers = new IntArrayList();

    /** Returns its number. */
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
