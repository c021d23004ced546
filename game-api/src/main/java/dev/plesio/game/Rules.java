package dev.plesio.game;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;

/** Where a game says what it has and does. A mistake here stops the node's start, and is named. */
public interface Rules extends Manifest {
    /** Does something with a player. */
    @FunctionalInterface
    interface PlayerRule {
        void run(Zone zone, Player player);
    }

    /** Judges a message from a player. */
    @FunctionalInterface
    interface ActionRule<M> {
        Verdict judge(Zone zone, Player player, M message);
    }

    /** Judges a message from a player, knowing where it is to go. */
    @FunctionalInterface
    interface RelayRule<M> {
        Verdict judge(Zone zone, Player sender, M message, Address address);
    }

    /**
     * Takes in every message of a {@code .proto} file that has a route. One without a rule is accepted as it comes.
     * A file is taken in anyway if any of its types is named in another call.
     */
    void messages(FileDescriptor file);

    /** Declares a kind of player, by the message that holds its state. Players start as the first kind. */
    Kind players(Class<? extends Message> state);

    /** Runs at each login, before the client enters the world. */
    void onJoin(PlayerRule rule);

    /** Runs for each message of this type from a client. An accepted one then goes to the list that its route names. */
    <M extends Message> void onAction(Class<M> type, ActionRule<M> rule);

    /** The same, for a rule that must know the recipient or the channel. A type has one rule. */
    <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule);

    /** Runs when a client has failed a challenge on its caches of minor messages. */
    void onTampering(PlayerRule rule);
}
