package dev.plesio.server.core.rules.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plesio.game.Game;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.sample.StateSamples.Forgetful;
import dev.plesio.server.sample.StateSamples.HalfShown;
import dev.plesio.server.sample.StateSamples.Hoarder;
import dev.plesio.server.sample.StateSamples.Keeper;
import dev.plesio.server.sample.StateSamples.Numbered;
import dev.plesio.server.sample.StateSamples.Shy;
import dev.plesio.server.sample.StateSamples.Skill;
import dev.plesio.server.sample.StateSamples.Unsaved;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StateChecksTest {
    private static final MotionRules DEFAULT_MOTION =
            new MotionRules(Model.FPW, 6, 6, 100, 0.25, 5_000, 50, 200, 300, 4_000);

    static Stream<Arguments> wrongStates() {
        return Stream.of(
                wrong(
                        "Skill.level is saved, but lies in sample.v1.Forgetful.books, which is not saved",
                        rules -> rules.players(Forgetful.class)),
                wrong(
                        "Skill.level is saved, but lies in sample.v1.Forgetful.books",
                        rules -> rules.groups(Forgetful.class)),
                wrong(
                        "Skill.heat is not saved, but lies in sample.v1.Hoarder.skill, which is saved whole",
                        rules -> rules.players(Hoarder.class)),
                wrong("Badge.text is seen by ALL, but lies in sample.v1.Shy.badge", rules -> rules.npcs(Shy.class)),
                wrong("Unsaved.number is required, but saves leave it out", rules -> rules.players(Unsaved.class)),
                wrong("Unsaved.number is required, but saves leave it out", rules -> {
                    rules.npcs(Unsaved.class);
                    rules.lasting(Unsaved.class);
                }),
                wrong(
                        "Unsaved.number is required, but this kind starts with an empty",
                        rules -> rules.groups(Unsaved.class)),
                wrong(
                        "Numbered.number is required, but this kind starts with an empty",
                        rules -> rules.players(Numbered.class)),
                wrong("HalfShown.number is required, but some clients", rules -> rules.npcs(HalfShown.class)));
    }

    @ParameterizedTest
    @MethodSource("wrongStates")
    void stateWithContradictoryOptionsStopsTheStart(String expectedError, Game game) {
        assertThatThrownBy(() -> define(game))
                .isInstanceOf(DefinitionException.class)
                .hasMessageStartingWith("sample.v1." + expectedError);
    }

    @Test
    void requiredFieldsThatAreNeverLeftOutAndKindsInsideASavedFieldAreAccepted() {
        GameDefinition game = define(rules -> {
            rules.players(Keeper.class);
            rules.players(Numbered.class);
            rules.npcs(Unsaved.class);
            rules.players(Hoarder.class);
            rules.players(Skill.class);
        });

        assertThat(game.registry().kinds()).hasSize(5);
    }

    private static Arguments wrong(String expectedError, Game game) {
        return arguments(expectedError, game);
    }

    private static GameDefinition define(Game game) {
        return GameDefinition.of("sample", game, DEFAULT_MOTION, defaults -> defaults, new FaultLog());
    }
}
