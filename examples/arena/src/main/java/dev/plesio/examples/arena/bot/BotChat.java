package dev.plesio.examples.arena.bot;

import dev.plesio.client.Messages;
import dev.plesio.client.bot.Bot;
import dev.plesio.examples.arena.social.Parties;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Emote;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Receipt;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.examples.arena.v1.Whisper;
import java.util.List;
import java.util.random.RandomGenerator;

/** A bot's social behaviour. About every eight seconds it emotes, talks, casts a spell or joins a party. */
public final class BotChat {
    private static final List<String> LINES =
            List.of("Well met!", "Which way is the crypt?", "Stay close.", "Did you hear that howl?");

    private long nextMs;

    public static void confirmWhispers(Messages messages) {
        messages.on(Whisper.class, (whisper, from) -> {
            if (whisper.getNumber() != 0) {
                messages.sendTo(
                        from.sender(),
                        Receipt.newBuilder().setNumber(whisper.getNumber()).build());
            }
        });
    }

    public void update(Bot bot, Fighter self) {
        if (bot.client().worldTimeMs() < nextMs) {
            return;
        }
        RandomGenerator random = bot.random();
        nextMs = bot.client().worldTimeMs() + random.nextInt(1_000, 15_000);
        Messages messages = bot.client().messages();
        String line = LINES.get(random.nextInt(LINES.size()));
        int roll = random.nextInt(100);
        if (roll < 50) {
            messages.send(
                    Emote.newBuilder().setGestureValue(random.nextInt(1, 4)).build());
        } else if (roll < 65) {
            messages.send(Cast.newBuilder().setHeading(random.nextFloat(-3, 3)).build());
        } else if (self.getParty().isEmpty()) {
            messages.send(JoinParty.newBuilder().setName(partyToJoin(bot)).build());
        } else if (roll < 80) {
            messages.send(Say.newBuilder().setText(line).build());
        } else if (roll < 95) {
            messages.sendOn(
                    Parties.channelOf(self.getParty()),
                    PartyChat.newBuilder().setText(line).build());
        } else {
            messages.send(Whisper.newBuilder().setText(line).build());
        }
    }

    /** Usually the nearest fighter's party. Sometimes a new one instead, because that party may be full. */
    private static String partyToJoin(Bot bot) {
        return bot.nearest(Fighter.class)
                .flatMap(other -> other.state().as(Fighter.class))
                .map(Fighter::getParty)
                .filter(party -> !party.isEmpty() && bot.random().nextInt(4) > 0)
                .orElse("band " + bot.random().nextInt(1_000_000));
    }
}
