package dev.plesio.server.sql;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Owners as the tables have them: {@code character:17}, {@code group:guild/Owls}. */
final class Owners {
    private Owners() {}

    static String key(Owner owner) {
        return switch (owner.type()) {
            case CHARACTER -> "character:" + owner.name();
            case GROUP -> "group:" + owner.name();
            case ZONE -> "zone:" + owner.name();
        };
    }

    static @Nullable String keyOrNull(@Nullable Owner owner) {
        return owner == null ? null : key(owner);
    }

    static Owner parse(String key) {
        int colon = key.indexOf(':');
        return new Owner(
                Owner.Type.valueOf(key.substring(0, colon).toUpperCase(Locale.ROOT)), key.substring(colon + 1));
    }

    /** In the order in which the steps first name them. */
    static Set<Owner> of(Deal deal) {
        Set<Owner> owners = new LinkedHashSet<>();
        for (Deal.Step step : deal.steps()) {
            if (step instanceof Deal.OfStack stack) {
                add(owners, stack.from());
                add(owners, stack.to());
            } else if (step instanceof Deal.OfItem item) {
                add(owners, item.from());
                add(owners, item.to());
            } else {
                add(owners, ((Deal.NewItem) step).to());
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
