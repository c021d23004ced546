package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts owners to and from their keys in the tables, such as {@code character:17} or {@code group:guild/Owls}. */
public final class Owners {
    private Owners() {}

    public static String key(Owner owner) {
        return switch (owner.type()) {
            case CHARACTER -> "character:" + owner.name();
            case GROUP -> "group:" + owner.name();
            case ZONE -> "zone:" + owner.name();
        };
    }

    public static @Nullable String keyOrNull(@Nullable Owner owner) {
        return owner == null ? null : key(owner);
    }

    public static Owner parse(String key) {
        int colon = key.indexOf(':');
        return new Owner(
                Owner.Type.valueOf(key.substring(0, colon).toUpperCase(Locale.ROOT)), key.substring(colon + 1));
    }

    /** The owners that a transaction touches, in the order in which its steps first name them. */
    public static Set<Owner> of(StoreTransaction transaction) {
        Set<Owner> owners = new LinkedHashSet<>();
        for (StoreTransaction.Step step : transaction.steps()) {
            if (step instanceof StoreTransaction.OfStack stack) {
                add(owners, stack.from());
                add(owners, stack.to());
            } else if (step instanceof StoreTransaction.OfItem item) {
                add(owners, item.from());
                add(owners, item.to());
            } else {
                add(owners, ((StoreTransaction.NewItem) step).to());
            }
        }
        return owners;
    }

    private static void add(Set<Owner> owners, @Nullable Owner owner) {
        if (owner != null) {
            owners.add(owner);
        }
    }
}
