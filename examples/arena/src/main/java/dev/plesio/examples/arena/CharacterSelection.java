package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Choice;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Admission;
import dev.plesio.game.LoginRequest;
import dev.plesio.game.Rules;
import java.util.List;
import java.util.Optional;

/**
 * The login rule. A client names one of its account's characters, or a new one. If it names none, it plays the oldest.
 */
record CharacterSelection(Tuning tuning) {
    void define(Rules rules) {
        rules.onLogin(this::admit);
    }

    private Admission admit(LoginRequest login) {
        List<String> own = login.characters();
        String name = login.payload(Choice.class)
                .map(choice -> choice.getCharacter().strip())
                .orElse(own.isEmpty() ? login.account() : own.get(0));
        Optional<String> known = own.stream().filter(name::equalsIgnoreCase).findFirst();
        if (known.isEmpty() && own.size() >= tuning.getMaxCharacters()) {
            return Admission.refuse("there is no room for another character. Choose one of " + own);
        }
        return Admission.as(known.orElse(name));
    }
}
