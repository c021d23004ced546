package dev.plesio.examples.arena.social;

import dev.plesio.examples.arena.v1.Emote;
import dev.plesio.examples.arena.v1.Locate;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Receipt;
import dev.plesio.examples.arena.v1.Roster;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.examples.arena.v1.Sent;
import dev.plesio.examples.arena.v1.Speak;
import dev.plesio.examples.arena.v1.Whisper;
import dev.plesio.game.Address;
import dev.plesio.game.Answer;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;

/** Chat. The sender of a line learns whether it was relayed. Emotes have no rule, and are relayed unchecked. */
public final class Chat {
    private static final int MAX_WHISPER_BYTES = 253;
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(5);

    private Chat() {}

    public static void define(Rules rules, Kind<Player> fighters) {
        rules.openToClients(Emote.class);
        rules.openToClients(Receipt.class);
        rules.onAction(Say.class, Chat::say);
        rules.onRelay(Whisper.class, Chat::whisper);
        rules.onRelay(PartyChat.class, Chat::partyChat);
        fighters.on(Locate.class, (zone, player, locate) -> {})
                .onAnswer(Locate.class, Chat::decideWhisper)
                .onAnswer(Speak.class, Chat::decidePartyChat);
    }

    private static Verdict say(Zone zone, Player player, Say say) {
        String text = say.getText().strip();
        return text.isEmpty()
                ? Verdict.refuse("nothing to say")
                : Verdict.acceptAs(Say.newBuilder().setText(text).build()).withReply(Sent.getDefaultInstance());
    }

    private static Verdict whisper(Zone zone, Player player, Whisper whisper, Address address) {
        if (whisper.getTextBytes().size() > MAX_WHISPER_BYTES) {
            return Verdict.refuse("a whisper has at most " + MAX_WHISPER_BYTES + " bytes");
        }
        Whisper signed = whisper.toBuilder().setSenderName(player.name()).build();
        if (address.player() == 0) {
            return Verdict.acceptAs(signed);
        }
        zone.ask(address.player(), Locate.newBuilder().setWhisper(signed).build());
        return Verdict.defer(ANSWER_TIMEOUT);
    }

    private static void decideWhisper(Zone zone, Player player, Answer<Locate> answer) {
        player.decide(
                answer.outcome() == Answer.Outcome.DONE
                        ? Verdict.acceptAs(answer.question().getWhisper())
                        : Verdict.refuse("that player has left"));
    }

    /** Asks the party for its members first, so that the speaker follows any new member who will read the line. */
    private static Verdict partyChat(Zone zone, Player player, PartyChat chat, Address address) {
        String party = Parties.partyOf(player);
        // A global message without a channel would go to everyone.
        if (!address.channel().equals(Parties.channelOf(party))) {
            return Verdict.refuse("party chat needs a party");
        }
        zone.ask(Parties.named(party), Speak.newBuilder().setPlayer(player.id()).build());
        return Verdict.defer(ANSWER_TIMEOUT);
    }

    private static void decidePartyChat(Zone zone, Player player, Answer<Speak> answer) {
        Roster roster = answer.reply(Roster.class).orElse(Roster.getDefaultInstance());
        Parties.followMembers(zone, player, roster);
        player.decide(
                roster.getMembersList().contains(player.id())
                        ? Verdict.accept().withReply(Sent.getDefaultInstance())
                        : Verdict.refuse("you are no longer in the party"));
    }
}
