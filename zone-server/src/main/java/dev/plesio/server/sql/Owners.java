package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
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

    public static List<String> keys(Collection<Owner> owners) {
        return owners.stream().map(Owners::key).toList();
    }

    public static boolean isCharacter(Owner owner) {
        return owner.type() == Owner.Type.CHARACTER;
    }

    public static long id(Owner character) {
        return Long.parseLong(character.name());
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
            add(owners, step.from());
            add(owners, step.to());
        }
        return owners;
    }

    private static void add(Set<Owner> owners, @Nullable Owner owner) {
        if (owner != null) {
            owners.add(owner);
        }
    }
}
