package dev.plesio.examples.sandbox;

import dev.plesio.examples.sandbox.v1.Weather;
import dev.plesio.game.Rules;
import dev.plesio.game.Schedule;
import java.time.Duration;

/** The weather is one state for the whole world. It starts with rain, and turns at each dawn. */
final class Skies {
    static final Duration DAY = Duration.ofMinutes(2);

    private Skies() {}

    static void define(Rules rules) {
        rules.worldState(Weather.class)
                .onStart(world -> world.setState(
                        world.state(Weather.class).toBuilder().setRaining(true).build()))
                .schedule("dawn", Schedule.every(DAY), world -> {
                    Weather before = world.state(Weather.class);
                    world.setState(Weather.newBuilder()
                            .setDay(before.getDay() + 1)
                            .setRaining(!before.getRaining())
                            .build());
                });
    }
}
