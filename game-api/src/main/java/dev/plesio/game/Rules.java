package dev.plesio.game;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import java.time.Duration;

/**
 * The registry in which a game declares its kinds of entities and its rules. An invalid declaration stops the node from
 * starting, with an error that names it.
 */
public interface Rules extends Manifest {
    /** A rule that runs for a zone. */
    @FunctionalInterface
    interface ZoneRule {
        void run(Zone zone);
    }

    /** Handles a message for a zone. */
    @FunctionalInterface
    interface ZoneHandler<M> {
        void handle(Zone zone, M message);
    }

    /** A rule that runs for one entity. */
    @FunctionalInterface
    interface EntityRule<E> {
        void run(Zone zone, E entity);
    }

    /** Accepts or refuses a message from a player. */
    @FunctionalInterface
    interface ActionRule<M> {
        Verdict judge(Zone zone, Player player, M message);
    }

    /** Accepts or refuses a message from a player, given its recipient or channel. */
    @FunctionalInterface
    interface RelayRule<M> {
        Verdict judge(Zone zone, Player sender, M message, Address address);
    }

    /** Chooses the records that a message from a player needs. */
    @FunctionalInterface
    interface QueryRule<M, R extends Message> {
        Query<R> choose(Zone zone, Player player, M message);
    }

    /** Accepts or refuses a message from a player, given those records. */
    @FunctionalInterface
    interface PageRule<M, R extends Message> {
        Verdict judge(Zone zone, Player player, M message, Page<R> page);
    }

    /** Accepts or refuses a player's move. */
    @FunctionalInterface
    interface MoveRule {
        boolean allows(Zone zone, Player player, Move move);
    }

    /** Chooses the character for a login, or refuses the login. It may block, and must be thread-safe. */
    @FunctionalInterface
    interface LoginRule {
        Admission admit(LoginRequest login) throws Exception;
    }

    /** Returns how long a disconnected player's avatar stays in the world, up to ten minutes. */
    @FunctionalInterface
    interface DisconnectRule {
        Duration linger(Zone zone, Player player, Parting parting);
    }

    /** Accepts or refuses an operator's command. It may block, and must be thread-safe. */
    @FunctionalInterface
    interface CommandRule<M> {
        Verdict judge(M command) throws Exception;
    }

    /** Performs a {@linkplain Context#call call}. It may block, and must be thread-safe. */
    @FunctionalInterface
    interface Work<M> {
        Message perform(M request) throws Exception;
    }

    /**
     * Registers every message with a route in a {@code .proto} file, so that rules can send it. This is needed only if
     * no other declaration names a type from that file.
     */
    void messages(FileDescriptor file);

    /**
     * Lets clients send a type that has no rule. Each such message is accepted unchecked, and goes to the recipients of
     * its route's scope. Clients can send only these types, types with a rule, and types whose route is
     * {@code FROM_CLIENT}.
     */
    void openToClients(Class<? extends Message> type);

    /** Declares a kind of player, by the message type of its state. New players get the first kind declared. */
    Kind<Player> players(Class<? extends Message> state);

    /** Declares a kind of NPC, such as a monster, a projectile or loot, by the message type of its state. */
    Kind<Npc> npcs(Class<? extends Message> state);

    /** Declares a kind of group, by the message type of its state. */
    GroupKind groups(Class<? extends Message> state);

    /**
     * Declares a state that the whole cluster shares, such as the weather. Any rule reads it with
     * {@link Context#worldState}, and every client receives its fields that are {@code seen_by} {@code ALL}. One
     * persistent group, {@link Group#ofWorld}, owns and changes it. That group runs for as long as the cluster does,
     * with or without players.
     */
    WorldKind worldState(Class<? extends Message> state);

    /** Declares a type of record, for {@link Table}s. A record is saved whole, whatever its fields' options say. */
    void records(Class<? extends Message> type);

    /**
     * Makes a kind of NPC, a kind of group or a type of timer persistent. A persistent NPC or group is restored with
     * its {@code saved} fields and its persistent timers. An NPC is saved by where it stands, and sleeps and wakes with
     * the zone that it is in. Players are always persistent, and nothing else in an instance is.
     */
    void lasting(Class<? extends Message> type);

    /**
     * Makes the doors at places with this name or class persistent. {@link #onZoneStart} then affects only those that
     * have no save yet.
     */
    void lastingDoors(String nameOrClass);

    /**
     * Sets how far {@linkplain Surroundings queries} reach from the entity that a rule runs for. Neighbouring zones
     * exchange ghosts of all entities within this range, so a smaller one is cheaper. The default is
     * {@code view.radius} plus {@code view.margin}. The maximum is {@code world.zone-size} minus 8 m.
     */
    void queryRange(double metres);

    /**
     * Runs each time a zone wakes, which happens when a player comes near. Spawn its non-persistent NPCs here. The
     * persistent ones are back by then, unless the database takes most of a second.
     */
    void onZoneStart(ZoneRule rule);

    /** Handles the messages of this type that groups {@linkplain Group#sendToZone send to zones}. Each type can have one rule. */
    <M extends Message> void onZoneMessage(Class<M> type, ZoneHandler<M> rule);

    /**
     * Runs once in each zone's life, even across restarts, after the zone has loaded its save. Spawn persistent NPCs
     * here. In an instance, it runs on every start. If it throws, it is run again with backoff.
     *
     * @param name identifies this rule in the save, so that a later version of the game can add another
     */
    void onFirstStart(String name, ZoneRule rule);

    /**
     * Sets the game's one login rule. Without it, each account has one character, named after the account.
     *
     * <p>The rule runs on a separate thread, and may block within the 20 s that a login may take. If it throws, the
     * login is refused.
     *
     * <p>It runs again when a {@linkplain LoginRequest#isResume resume} has to load the character from its save, or
     * reaches a node with a different jar or game settings. It must then choose the same character.
     */
    void onLogin(LoginRule rule);

    /**
     * Runs when a character enters the world, before its client is told. Teleport the player here to choose where it
     * starts. If the rule throws, the login is refused.
     */
    void onJoin(EntityRule<Player> rule);

    /**
     * Sets the game's one rule for a connection that has ended. Without it, a player leaves at once after a logout, and
     * otherwise after {@code login.linger}. If the rule throws, {@code login.linger} applies. In every case, the avatar
     * first waits up to a minute for the answers to its open questions.
     */
    void onDisconnect(DisconnectRule rule);

    /**
     * Runs when an avatar that is still in the world gets a connection again, by a resume or a new login. If the rule
     * throws, the session ends.
     */
    void onResume(EntityRule<Player> rule);

    /**
     * Runs just before a player is removed from the world and saved. A question asked here gets no answer. It does not
     * run when the whole cluster stops.
     */
    void onLeave(EntityRule<Player> rule);

    /**
     * Runs for each move that has passed the server's speed and wall checks. If the rule returns false or throws, the
     * player is corrected back to {@link Move#from}.
     *
     * <p>A client sends a move only when it deviates from its extrapolated path, so this rule does not see each step of
     * a straight run. To keep players out of an area, {@linkplain Zone#block block} it.
     */
    void onMove(MoveRule rule);

    /**
     * Handles each message of this type from a client. An accepted message goes on to the recipients of its route's
     * scope. Each type can have one rule.
     */
    <M extends Message> void onAction(Class<M> type, ActionRule<M> rule);

    /** Like {@link #onAction}, for a rule that needs the message's recipient or channel. */
    <M extends Message> void onRelay(Class<M> type, RelayRule<M> rule);

    /**
     * Like {@link #onAction}, for a rule that needs records. The first rule chooses what to read, and the second gives
     * the verdict once that has been read. If the read fails, the action is refused.
     *
     * <pre>{@code
     * rules.onQuery(ShowBoard.class, Score.class,
     *         (zone, player, show) -> KILLS.highest(10).with(KILLS.rowOf(player.id())),
     *         (zone, player, show, page) -> Verdict.accept().withReply(boardOf(page)));
     * }</pre>
     */
    <M extends Message, R extends Message> void onQuery(
            Class<M> type, Class<R> rows, QueryRule<M, R> query, PageRule<M, R> rule);

    /** Runs when a client fails a tamper challenge on its caches of minor messages. */
    void onTampering(EntityRule<Player> rule);

    /**
     * Declares blocking work, such as a request to your own service, which rules start with {@link Context#call}. It
     * runs on one of the node's 32 threads for calls, and its result is the reply. If it throws, the outcome is
     * {@code FAILED}. Plesio never retries it and lets it wait indefinitely, so give its requests a timeout.
     */
    <M extends Message> void onCall(Class<M> type, Work<M> work);

    /**
     * Declares a command, such as a refund, that an operator can post to the admin port. Its type needs no route. The
     * rule runs on a separate thread of the node that was asked. It accepts or refuses, and its reply can be of any
     * type.
     *
     * <p>The rule changes the world only through its {@linkplain Verdict#ifCommitted transaction}, which can involve
     * groups and offline characters but cannot save fields. The command is refused if a character in it does not exist.
     *
     * <p>After a crash, or for two concurrent requests, the rule may run more than once for one idempotency key. Only
     * one verdict counts and only its transaction commits, but any other effect must be safe to repeat.
     */
    <M extends Message> void onCommand(Class<M> type, CommandRule<M> rule);
}
