package dev.plesio.server.maps;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Which of a map's objects players start at.
 *
 * @param chosen names or classes, in any letter case. If empty, those that say so, such as "start" or "Player Spawn 2".
 *     The word {@code none} alone chooses no object.
 */
public record SpawnPlaces(List<String> chosen) {
    public static final SpawnPlaces USUAL = new SpawnPlaces(List.of());

    private static final Pattern NOT_LETTERS = Pattern.compile("\\P{L}+");
    private static final Pattern SPAWN =
            Pattern.compile("(player)?(spawn|start)(player|point|position|pos|location|area)?");

    public SpawnPlaces {
        chosen = List.copyOf(chosen);
    }

    boolean includes(String name, String type) {
        if (chosen.isEmpty()) {
            return saysSpawn(name) || saysSpawn(type);
        }
        return !isNone() && chosen.stream().anyMatch(word -> names(word, name, type));
    }

    /** The chosen words that fit none of these places. */
    List<String> missingFrom(List<Place> places) {
        return chosen.stream()
                .filter(word ->
                        !isNone() && places.stream().noneMatch(place -> names(word, place.name(), place.type())))
                .toList();
    }

    private boolean isNone() {
        return chosen.size() == 1 && chosen.get(0).equalsIgnoreCase("none");
    }

    private static boolean names(String word, String name, String type) {
        return word.equalsIgnoreCase(name.strip()) || word.equalsIgnoreCase(type.strip());
    }

    private static boolean saysSpawn(String text) {
        return SPAWN.matcher(NOT_LETTERS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(""))
                .matches();
    }
}
