package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Contact;
import dev.plesio.client.Delivery;
import dev.plesio.client.Login;
import dev.plesio.client.Messages;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.fair.Answer;
import dev.plesio.testkit.fair.Ask;
import dev.plesio.testkit.fair.Enlist;
import dev.plesio.testkit.fair.Murmur;
import dev.plesio.testkit.fair.Note;
import dev.plesio.testkit.fair.Poster;
import dev.plesio.testkit.fair.Shout;
import dev.plesio.testkit.fair.Toss;
import dev.plesio.testkit.fair.Visitor;
import dev.plesio.testkit.fair.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A player at the {@link Fair}, and all that it has heard there. */
final class Guest {
    record Heard(Class<?> type, int number, String text, Delivery delivery) {}

    final SimPlayer player;
    final List<Heard> heard = new ArrayList<>();

    private final Simulation sim;

    private Guest(Simulation sim, SimPlayer player) {
        this.sim = sim;
        this.player = player;
        messages().on(Wave.class, (it, how) -> hear(it, it.getNumber(), "", how));
        messages().on(Toss.class, (it, how) -> hear(it, it.getCoins(), "", how));
        messages().on(Murmur.class, (it, how) -> hear(it, it.getNumber(), it.getText(), how));
        messages().on(Shout.class, (it, how) -> hear(it, it.getNumber(), it.getText(), how));
        messages().on(Note.class, (it, how) -> hear(it, it.getNumber(), it.getText(), how));
        messages().on(Poster.class, (it, how) -> hear(it, it.getNumber(), it.getText(), how));
        messages().on(Ask.class, (it, how) -> hear(it, it.getNumber(), "", how));
        messages().on(Answer.class, (it, how) -> hear(it, it.getNumber(), it.getText(), how));
    }

    /** Its handlers are set before it enters, so it misses nothing. */
    static Guest join(Simulation sim, String name, double x, double y) {
        return entered(sim, sim.connect(name, Vec3.of(x, y)));
    }

    /** Names no position, and so takes over an avatar that is in the world. */
    static Guest rejoin(Simulation sim, String name) {
        return entered(sim, sim.connect(name, Login.guest(name)));
    }

    static Wave wave(int number) {
        return Wave.newBuilder().setNumber(number).build();
    }

    static Murmur murmur(int number, int characters) {
        return Murmur.newBuilder()
                .setNumber(number)
                .setText("m".repeat(characters))
                .build();
    }

    static Note note(int number, int characters) {
        return Note.newBuilder()
                .setNumber(number)
                .setText("n".repeat(characters))
                .build();
    }

    static Poster poster(int number, int characters) {
        return Poster.newBuilder()
                .setNumber(number)
                .setText("p".repeat(characters))
                .build();
    }

    static Ask ask(int number) {
        return Ask.newBuilder().setNumber(number).build();
    }

    /** From 1 to this. */
    static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    long id() {
        return player.id();
    }

    Messages messages() {
        return player.client().messages();
    }

    /** Sends an important message, and runs until its verdict. */
    Action act(Message message) {
        return await(messages().send(message));
    }

    Action await(Action action) {
        sim.runUntil(() -> action.status() != Action.Status.PENDING);
        return action;
    }

    void follow(Guest other) {
        act(Enlist.newBuilder().addFollow(other.id()).build());
    }

    void enter(String channel) {
        act(Enlist.newBuilder().addJoin(channel).build());
        sim.runUntil(() -> channels().contains(channel));
    }

    List<String> channels() {
        return player.client().lists().channels();
    }

    Optional<Contact> contact(Guest other) {
        return player.client().lists().contact(other.id());
    }

    Visitor state() {
        return player.client().avatar().orElseThrow().state().as(Visitor.class).orElseThrow();
    }

    List<Integer> numbers(Class<? extends Message> type) {
        return heard.stream().filter(one -> one.type == type).map(Heard::number).toList();
    }

    List<Integer> numbers(Class<? extends Message> type, Guest sender) {
        return heard.stream()
                .filter(one -> one.type == type && one.delivery.sender() == sender.id())
                .map(Heard::number)
                .toList();
    }

    @Override
    public String toString() {
        return player.toString();
    }

    private void hear(Message message, int number, String text, Delivery delivery) {
        heard.add(new Heard(message.getClass(), number, text, delivery));
    }

    private static Guest entered(Simulation sim, SimPlayer player) {
        Guest guest = new Guest(sim, player);
        sim.runUntil(player::isPlaying);
        return guest;
    }
}
