package dev.plesio.examples.arena;

import dev.plesio.client.Client;
import dev.plesio.client.Lists;
import dev.plesio.client.Messages;
import dev.plesio.client.bot.BotScript;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Emote;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Follow;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Joined;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Rest;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.examples.arena.v1.Whisper;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A bot that emotes, talks, joins parties and casts spells, about one thing every two seconds. */
public final class ArenaBot implements BotScript {
    private static final int MEAN_PAUSE_MS = 2_000;
    private static final List<String> LINES =
            List.of("Well met!", "Which way is the harbour?", "Stay close.", "Fine weather for a duel.");

    private RandomGenerator random = new SplittableRandom(0);
    private long nextMs;

    @Override
    public boolean start(Client client, RandomGenerator ownRandom) {
        random = ownRandom;
        Messages messages = client.messages();
        messages.predict(Cast.class, Fighter.class, Magic::afterCast);
        messages.predict(Rest.class, Fighter.class, Magic::afterRest);
        messages.on(Joined.class, (joined, delivery) -> follow(client, joined.getPlayer()));
        messages.on(PartyChat.class, (chat, delivery) -> follow(client, delivery.sender()));
        pause(client);
        return messages.has(Cast.class);
    }

    @Override
    public void frame(Client client) {
        if (client.worldTimeMs() < nextMs) {
            return;
        }
        pause(client);
        Fighter self = client.avatar().orElseThrow().state().as(Fighter.class).orElseThrow();
        int roll = random.nextInt(100);
        if (roll < 55) {
            client.messages()
                    .send(Emote.newBuilder()
                            .setGestureValue(random.nextInt(1, 4))
                            .build());
        } else if (roll < 80) {
            client.messages()
                    .send(self.getMana() < Magic.SPELL_MANA ? Rest.getDefaultInstance() : Cast.getDefaultInstance());
        } else if (roll < 88) {
            client.messages().send(Say.newBuilder().setText(line()).build());
        } else if (self.getParty().isEmpty() || roll == 99) {
            client.messages()
                    .send(JoinParty.newBuilder().setName(partyToJoin(client)).build());
        } else if (roll < 95) {
            client.messages()
                    .sendOn(
                            Parties.channelOf(self.getParty()),
                            PartyChat.newBuilder().setText(line()).build());
        } else {
            client.messages().send(Whisper.newBuilder().setText(line()).build());
        }
    }

    /** That of someone in view, or else a new one. Half are new, which keeps parties small. */
    private String partyToJoin(Client client) {
        List<String> nearby = client.replicas().stream()
                .flatMap(other -> other.state().as(Fighter.class).stream())
                .map(Fighter::getParty)
                .filter(party -> !party.isEmpty())
                .toList();
        return nearby.isEmpty() || random.nextBoolean()
                ? "band " + random.nextInt(1_000_000)
                : nearby.get(random.nextInt(nearby.size()));
    }

    private static void follow(Client client, long player) {
        Lists lists = client.lists();
        if (player != client.avatar().orElseThrow().id()
                && lists.contact(player).isEmpty()
                && lists.contacts().size() < Parties.MAX_FOLLOWED) {
            client.messages().send(Follow.newBuilder().setPlayer(player).build());
        }
    }

    private String line() {
        return LINES.get(random.nextInt(LINES.size()));
    }

    private void pause(Client client) {
        nextMs = client.worldTimeMs() + random.nextInt(MEAN_PAUSE_MS / 4, 7 * MEAN_PAUSE_MS / 4);
    }
}
