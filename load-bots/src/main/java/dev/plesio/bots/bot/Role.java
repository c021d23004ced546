package dev.plesio.bots.bot;

import dev.plesio.bots.ResolvedPlan;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Transport;
import dev.plesio.protocol.terrain.Vec3;

/** What a bot does with its connection: play by the rules, or cheat. */
interface Role {
    /** The transport that the bot's client must use. */
    Transport transport();

    /** The listener of the bot's client. */
    Listener listener();

    /** Adds the payload for the game's login rule, if there is one. */
    default Login withPayload(Login login) {
        return login;
    }

    /** Prepares for a world, and returns the position to start at. */
    Vec3 prepare(ResolvedPlan resolvedPlan);

    /** Acts in the world, on a frame that was due at {@code dueNs}, after the client's update. */
    void act(Client client, Avatar avatar, long dueNs);

    /** Checks the bot's view in the frame that has just run. */
    void audit(Client client, GroundTruthGrid grid);

    /** Whether a logout now would spoil no measurement. */
    default boolean mayLeave() {
        return true;
    }

    /** Called when the bot has logged out voluntarily. */
    default void leave() {}

    /** Called when measuring begins. */
    void discardRampStats();

    /** Counts whatever is still pending when the bot or the run ends. */
    void finish(long nowNs);
}
