package dev.plesio.game;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import java.time.Duration;

/** Where a game says what it has and does. A mistake here stops the node's start, and is named. */
public interface Rules extends Manifest {
    /** Does something with a zone. */
    @FunctionalInterface
    interface ZoneRule {
        void run(Zone zone);
    }

    /** Does something with one entity. */
    @FunctionalInterface
    interface EntityRule<E> {
        void run(Zone zone, E entity);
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

    /** Says whether a player may make a move. */
    @FunctionalInterface
    interface MoveRule {
        boolean allows(Zone zone, Player player, Move move);
    }

    /** Chooses the character for a login, or refuses it. It may block, and must be safe for many threads at once. */
    @FunctionalInterface
    interface LoginRule {
        Admission admit(LoginRequest login) throws Exception;
    }

    /** Says how long a player without a connection stays in the world, up to ten minutes. */
    @FunctionalInterface
    interface DisconnectRule {
        Duration linger(Zone zone, Player player, Parting parting);
    }

    /** Judges an operator's command. It may block, and must be safe for many threads at once. */
    @FunctionalInterface
    interface CommandRule<M> {
        Verdict judge(M command) throws Exception;
    }

    /** Does slow work. It may block, and must be safe for many threads at once. */
    @FunctionalInterface
    interface Work<M> {
        Message perform(M request) throws Exception;
    }

    /**
     * Takes in every message of a {@code .proto} file that has a route, so that rules can send it. A file is taken in
     * anyway if any of its types is named in another call.
     */
    void messages(FileDescriptor file);

    /**
     * Lets clients send a type that has no rule. Each such message is accepted as it comes, and goes to the list that its
     * route names. Clients can send only these types, those with a rule, and those whose route says {@code FROM_CLIENT}.
     */
    void openToClients(Class<? extends Message> type);

    /** Declares a kind of player, by the message that holds its state. Players start as the first kind. */
    Kind<Player> players(Class<? extends Message> state);

    /** Declares a kind of entity that the rules move: a monster, a projectile, an item on the ground. */
    Kind<Npc> npcs(Class<? extends Message> state);

    /** Declares a kind of group, by the message that holds its state. */
    GroupKind groups(Class<? extends Message> state);

    /**
     * Marks a kind of NPC or group, or a type of timer, as saved. Such an NPC or group comes back with its saved fields and
     * its lasting timers. Players are always saved, and nothing in an instance is.
     */
    void lasting(Class<? extends Message> type);

    /** Marks the places with this name or class as saved doors. {@link #onZoneStart} sets only those with no save. */
    void lastingDoors(String nameOrClass);

    /**
     * Sets how far a rule sees from the entity that it runs for. Zones copy what is this near to each other, so less
     * is cheaper. The default is as far as a player's view reaches. The most is {@code world.zone-size} less 8 m.
     */
    void queryRange(double metres);

    /** Runs when a player comes near a zone that was asleep. This is the place to spawn what lives there. */
    void onZoneStart(ZoneRule rule);

    /**
     * Runs once in the life of each zone, across restarts, when it has loaded its save. This is the place to spawn what
     * is lasting. In an instance it runs at each start.
     *
     * @param name tells it from the other rules of this kind, so a later version can add one
     */
    void onFirstStart(String name, ZoneRule rule);

    /**
     * Runs for each login, on a thread of its own, for as long as the client's 20 s allow. A throw refuses the login.
     * It runs again for a resume that loads the character from its save, or reaches a node with another jar or other
     * game settings, and must then choose the same character.
     * Without it, each account has one character, of its own name. A game has one such rule.
     */
    void onLogin(LoginRule rule);

    /** Runs when a character comes into the world, before its client does. A teleport here chooses where. A throw refuses the login. */
    void onJoin(EntityRule<Player> rule);

    /**
     * Runs when a player's connection has ended. Without it, a player leaves at once after a logout, and otherwise after
     * {@code login.linger}, which also holds if it throws. Either way its open questions are answered first, for up to a minute. A game has one such rule.
     */
    void onDisconnect(DisconnectRule rule);

    /** Runs when a player who is in the world has a connection again: it has resumed, or has logged in anew. A throw ends the login. */
    void onResume(EntityRule<Player> rule);

    /** Runs just before a player is taken out of the world, and saved. It does not run when the whole cluster stops. */
    void onLeave(EntityRule<Player> rule);

    /** Runs for each move that the verifier has accepted. A refusal or a throw puts the player back to {@link Move#from}. */
    void onMove(MoveRule rule);

    /** Runs for each message of this type from a client. An accepted one then goes to the list that its route names. */
    <M extends Message> void onAction(Class<M> type, ActionRule<M> rule);

    /** The same, for a rule that must know the recipient or the channel. A type has one rule. */
    <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule);

    /** Runs when a client has failed a challenge on its caches of minor messages. */
    void onTampering(EntityRule<Player> rule);

    /** Runs for each {@link Context#call} with this type, on a thread of its own. Its result is the reply. */
    <M extends Message> void onCall(Class<M> type, Work<M> work);

    /**
     * Declares a command that the admin port takes, such as a refund. The rule runs on a thread of its own, and accepts or
     * refuses, with a reply of any type. It may run more than once for one idempotency key, but only one verdict counts, and
     * only that one's {@linkplain Verdict#ifCommitted transaction} commits.
     */
    <M extends Message> void onCommand(Class<M> type, CommandRule<M> rule);
}
