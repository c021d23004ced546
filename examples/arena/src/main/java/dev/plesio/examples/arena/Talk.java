package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Emote;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.examples.arena.v1.Whisper;
import dev.plesio.game.Address;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** The rules of chat. Whispers and emotes are passed on as they come. */
final class Talk {
    private Talk() {}

    static void define(Rules rules) {
        rules.openToClients(Emote.class);
        rules.openToClients(Whisper.class);
        rules.onAction(Say.class, Talk::say);
        rules.onRelay(PartyChat.class, Talk::partyChat);
    }

    private static Verdict say(Zone zone, Player player, Say say) {
        String text = say.getText().strip();
        return text.isEmpty()
                ? Verdict.refuse("nothing to say")
                : Verdict.acceptAs(Say.newBuilder().setText(text).build());
    }

    /** A global message without a channel would go to everyone. */
    private static Verdict partyChat(Zone zone, Player player, PartyChat chat, Address address) {
        return address.channel().isEmpty() ? Verdict.refuse("party chat needs a party") : Verdict.accept();
    }
}
