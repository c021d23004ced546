/**
 * How a node joins and leaves the cluster, and what happens when one dies.
 *
 * <h2>When a node dies</h2>
 *
 * <p>The times are for the default settings.
 *
 * <ol>
 *   <li><b>Detect.</b> When a process ends, each other node's {@code PortWatch} sees its port refuse, and its liveness
 *       lock in the store is free. That is proof, so the next step is skipped. A node that is paused or cut off, or whose
 *       host has failed, is only silent. Pekko's failure detector suspects it after {@code cluster.allowed-pause} and
 *       about 0.3 s.
 *   <li><b>Decide.</b> On each other node, {@code Downing} pings all members for 1 s more, to tell a failed host from a
 *       partition. The larger side stays.
 *   <li><b>Fence.</b> A survivor deletes the node's row from the {@link dev.plesio.server.sql.fencing.FencingTable}.
 *       Every write checks that table in its own transaction, so the node can save nothing from now on. If it is still
 *       running, its {@code FencingAgent} sees that the row is gone, and stops it.
 *   <li><b>Remove.</b> Only then is the node downed and quarantined in Pekko. {@code Takeover} hurries Pekko through
 *       its removal. Its shards are placed on the survivors, where each actor starts again at its next message.
 *   <li><b>Recover.</b> {@code ClusterNode} has zones, players and connections resend as soon as that is done, and
 *       again after 1.3 s ({@code StateMachine.recheck}). A zone gets each entity back from that entity's
 *       {@code EntityTracker}, as last reported. A {@code PlayerActor} is rebuilt from its connection, or from the zone
 *       that has its avatar. What no survivor remembers is loaded from the last save.
 *   <li><b>Resume.</b> Meanwhile the node's clients reconnect to another node with their resume tickets, and resend the
 *       commands that were not acknowledged.
 * </ol>
 *
 * <p>No committed transaction is lost. {@code docs/reference/guarantees.md} lists what can be. No failover happens
 * while the database is unavailable, because no node can be fenced.
 *
 * <h2>Joining and leaving</h2>
 *
 * <p>{@code ClusterJoin} finds the cluster through the store, and {@code JoinCheck} refuses a node whose game or
 * settings differ. {@code Members} knows which nodes are about to leave, and {@code ShutdownPolicy} keeps a
 * leaving node from waiting for others that leave too.
 *
 * <p>This package uses Pekko and the fencing table. It never touches an entity.
 */
@NullMarked
package dev.plesio.server.cluster.membership;

import org.jspecify.annotations.NullMarked;
