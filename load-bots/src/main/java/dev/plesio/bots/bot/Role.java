package dev.plesio.bots.bot;

import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.plan.ResolvedPlan;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Transport;
import dev.plesio.protocol.terrain.Vec3;

/** What a bot does with its connection: play by the rules, or cheat. */
interface Role {
    /** What the bot's client is to use. */
    Transport transport();

    /** Hears what the client sends and sees. */
    Listener listener();

    /** Adds what the role has to tell the game's login rule. */
    default Login greet(Login login) {
        return login;
    }

    /** Gets ready for a world, and says where to start in it. */
    Vec3 prepare(ResolvedPlan resolvedPlan);

    /** Acts in the world, on a frame that was due at {@code dueNs}, after the client's update. */
    void act(Client client, Avatar avatar, long dueNs);

    /** Checks the view of the frame just run. */
    void audit(Client client, GroundTruthGrid grid);

    /** Whether a logout now would spoil no measurement. */
    default boolean mayLeave() {
        return true;
    }

    /** The bot has logged out of its own accord. */
    default void leave() {}

    /** The measuring begins. */
    void forgetRamp();

    /** Counts whatever is still open when the bot or the run ends. */
    void finish(long nowNs);
}
