package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Address;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.mail.Letter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Runs the game's rules for a zone. Each method takes a persona, and returns it as it is afterwards. */
public final class Referee {
    private static final int MAX_REASON_CHARACTERS = 256;

    /**
     * Where and when a rule runs.
     *
     * @param arrivalMs when the cluster first heard of its cause
     */
    public record Scene(long player, Vec3 position, long arrivalMs, long nowMs, RandomGenerator random) {}

    private final Gameplay game;
    private final Consumer<Refusal> counter;

    /** The counter is told of each refusal, and of each rule that throws. */
    public Referee(Gameplay game, Consumer<Refusal> counter) {
        this.game = game;
        this.counter = counter;
    }

    public Persona join(Persona persona, Scene scene) {
        return run("onJoin", game.joinRules, persona, persona.line(), scene);
    }

    /** Takes note of a change in the player's connection. */
    public Persona restate(Persona persona, Line line, Scene scene) {
        boolean tampered = line.tamperings() > persona.line().tamperings();
        return run("onTampering", tampered ? game.tamperingRules : List.of(), persona, line, scene);
    }

    /** Judges a message, and passes it on if it is accepted. */
    public Persona judge(Persona persona, long command, Saying saying, Scene scene) {
        MessageType type = game.type(saying.route());
        Optional<Message> message = type.parse(saying.payload());
        if (message.isEmpty()) {
            return refuse(persona, command, Refusal.REFUSAL_UNREADABLE, scene);
        }
        // Some encodings are shorter than the one that is passed on.
        if (message.get().getSerializedSize() > type.route().getMaxBytes()) {
            return refuse(persona, command, Refusal.REFUSAL_TOO_LARGE, scene);
        }
        if (!saying.channel().isEmpty() && !persona.lists().channels().contains(saying.channel())) {
            return refuse(persona, command, Refusal.REFUSAL_WRONG_ADDRESS, scene);
        }
        try {
            Turn turn = new Turn(game, scene, persona);
            Wire.Verdict.Builder answer =
                    decide(turn, type, message.get(), saying).setCommand(command);
            boolean silent = !type.route().getImportant()
                    && answer.getRefusal() == Refusal.REFUSAL_UNSPECIFIED
                    && !answer.hasReply();
            return turn.finish(persona.line(), silent ? null : answer);
        } catch (Exception | Error e) {
            game.reportFault(type.route().getName(), e);
            return refuse(persona, command, Refusal.REFUSAL_RULE_FAILED, scene);
        }
    }

    public Persona refuse(Persona persona, long command, Refusal refusal, Scene scene) {
        counter.accept(refusal);
        return answer(persona, Wire.Verdict.newBuilder().setCommand(command).setRefusal(refusal), scene);
    }

    /** Tells the client a verdict that no rule had a part in. */
    public Persona answer(Persona persona, Wire.Verdict.Builder verdict, Scene scene) {
        return new Turn(game, scene, persona).finish(persona.line(), verdict);
    }

    private Wire.Verdict.Builder decide(Turn turn, MessageType type, Message message, Saying saying) {
        Verdict verdict = type.rule() == null
                ? Verdict.accept()
                : type.rule().judge(turn, turn, message, new Address(saying.to(), saying.channel()));
        Wire.Verdict.Builder answer = Wire.Verdict.newBuilder();
        verdict.reply().ifPresent(reply -> answer.setReply(turn.fromRules(reply, Wire.Scope.SCOPE_PRIVATE)));
        if (verdict.refusal().isPresent()) {
            counter.accept(Refusal.REFUSAL_BY_RULE);
            String reason = verdict.refusal().get();
            return answer.setRefusal(Refusal.REFUSAL_BY_RULE)
                    .setReason(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARACTERS)));
        }
        relay(turn, type.route(), verdict.rewritten().orElse(message), saying);
        return answer.setTimeMs(saying.startMs());
    }

    private void relay(Turn turn, Wire.Route route, Message message, Saying saying) {
        if (!game.routeOf(message).equals(route)) {
            throw new IllegalArgumentException("a " + route.getName() + " can be rewritten only as the same type");
        }
        Letter letter = turn.letter(turn.delivery(route, message)
                .setSender(turn.id())
                .setTimeMs(saying.startMs())
                .setChannel(saying.channel())
                .setSerial(saying.serial()));
        if (route.getScope() == Wire.Scope.SCOPE_LOCAL) {
            turn.utter(letter, route, saying.reached());
        } else if (route.getScope() == Wire.Scope.SCOPE_REMOTE) {
            turn.dispatch(letter, saying.to() == 0 ? turn.following() : List.of(saying.to()), null);
        } else if (route.getScope() == Wire.Scope.SCOPE_GLOBAL) {
            turn.dispatch(letter, List.of(), saying.channel());
        }
    }

    private Persona run(String name, List<Rules.PlayerRule> rules, Persona persona, Line line, Scene scene) {
        Turn turn = new Turn(game, scene, persona);
        try {
            rules.forEach(rule -> rule.run(turn, turn));
            return turn.finish(line, null);
        } catch (Exception | Error e) {
            game.reportFault(name, e);
            counter.accept(Refusal.REFUSAL_RULE_FAILED);
            return new Turn(game, scene, persona).finish(line, null);
        }
    }
}
