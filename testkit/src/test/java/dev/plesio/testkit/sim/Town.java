package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A walled world of small zones, in which people come, go, log in twice and roam, over a harsh network. */
final class Town {
    static final Setup SETUP = Setup.DEFAULT
            .with("world.zone-size=32", "view.radius=20", "view.margin=4")
            .on(streets());

    private static final int SIDE = 96;

    private final Simulation sim;
    private final SimPlayer[] people;
    private final List<Experience> experiences = new ArrayList<>();

    Town(Simulation sim, int population) {
        this.sim = sim;
        this.people = new SimPlayer[population];
        Arrays.setAll(people, this::arrive);
    }

    void bustle(Duration length) {
        sim.setFaults(Faults.HARSH);
        Stream.of(people).forEach(person -> person.roam(30));
        for (long endMs = sim.nowMs() + length.toMillis(); sim.nowMs() < endMs; ) {
            sim.run(Duration.ofMillis(sim.random().nextInt(2_000)));
            int who = sim.random().nextInt(people.length);
            switch (sim.random().nextInt(4)) {
                case 0 -> people[who].leave();
                case 1 -> people[who].link().delay(sim.random().nextInt(50, 150), 50);
                default -> people[who] = arrive(who);
            }
        }
    }

    void evacuate() {
        Stream.of(people).forEach(SimPlayer::leave);
    }

    List<Refusal> corrections() {
        return experiences.stream()
                .flatMap(experience -> experience.corrections().stream())
                .toList();
    }

    List<Vec3> positions() {
        return Stream.of(people)
                .filter(SimPlayer::isPlaying)
                .map(SimPlayer::position)
                .toList();
    }

    private SimPlayer arrive(int who) {
        Vec3 start = Vec3.of(sim.random().nextDouble(SIDE), sim.random().nextDouble(SIDE));
        SimPlayer person = sim.connect("person" + who, start);
        person.roam(30);
        experiences.add(person.experience());
        return person;
    }

    private static Terrain streets() {
        return Terrain.drawn(IntStream.range(0, SIDE)
                .mapToObj(y -> (y % 12 < 7 ? "............" : "...#####..#.").repeat(SIDE / 12))
                .toArray(String[]::new));
    }
}
