package dev.plesio.server.cluster.codec;

import com.esotericsoftware.kryo.Kryo;
import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.cluster.clock.ClusterClockSync;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.cluster.membership.JoinCheck;
import dev.plesio.server.cluster.transport.AdminRpc;
import dev.plesio.server.cluster.transport.NodeInbox;
import dev.plesio.server.cluster.transport.SaveRelay;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.rules.runtime.Supervisor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every type that can be in a message between nodes. Kryo refuses any other. */
public final class MessageTypes {
    /** A type's id is its index here, so new types go at the end. */
    public static final List<Class<?>> ALL = List.of(
            byte[].class,
            Vec3.class,
            ZoneKey.class,
            Motion.class,
            VerifierState.class,
            Refusal.class,
            EntityState.class,
            EntityState.Correction.class,
            Command.class,
            Session.class,
            ZoneRange.class,
            ToZone.Admit.class,
            ToZone.Admitted.class,
            ToZone.Commands.class,
            ToZone.Remove.class,
            ToZone.Subscribe.class,
            ToZone.Unsubscribe.class,
            ToPlayer.Attach.class,
            ToPlayer.Commands.class,
            ToPlayer.Logout.class,
            ToPlayer.Here.class,
            ToPlayer.HandedOver.class,
            ToPlayer.Absent.class,
            ToPlayer.Gone.class,
            ToConnection.Status.class,
            ToConnection.Dismissed.class,
            ToReplica.class,
            ToReplica.Entry.class,
            Departure.class,
            NodeInbox.ForConnection.class,
            NodeInbox.ForLoops.class,
            ClusterClockSync.Ping.class,
            ClusterClockSync.Pong.class,
            JoinCheck.Request.class,
            JoinCheck.Reply.class,
            ClusterFingerprint.class,
            Orientation.class,
            Command.Move.class,
            Command.Walk.class,
            Command.Act.class,
            Command.Refused.class,
            ClientAction.class,
            GameplayState.class,
            GameplayState.Lists.class,
            GameplayState.Sent.class,
            EncodedState.class,
            ConnectionInfo.class,
            ConnectionInfo.Peer.class,
            ClientMessage.class,
            ClientMessage.Kind.class,
            PendingClientMessage.class,
            LocalEvent.class,
            ToZone.AvatarMessagesAck.class,
            ToZone.ConnectionChanged.class,
            ToPlayer.ConnectionAck.class,
            ToPlayer.Messages.class,
            ToPlayer.PlayerAck.class,
            ToPlayer.ChannelAck.class,
            ToPlayer.Follow.class,
            ToPlayer.Presence.class,
            ToConnection.Messages.class,
            ToChannel.Publish.class,
            ToChannel.Subscribe.class,
            ToLoop.ChannelMessages.class,
            WorldKey.class,
            Patch.class,
            MovementConstraints.class,
            MovementConstraintHistory.class,
            MovementConstraintHistory.Offer.class,
            Visibility.class,
            ClientAction.SeenTarget.class,
            ClientAction.Origin.class,
            GameplayState.Phase.class,
            PendingTimers.class,
            PendingTimers.Timer.class,
            PendingTimers.Question.class,
            PendingTimers.Deferred.class,
            Locomotion.class,
            TriggerState.class,
            TriggerState.Inside.class,
            Ghost.class,
            EncodedMessage.class,
            ActorMessage.class,
            ActorMessage.RuleMessage.class,
            ActorMessage.Reply.class,
            ActorMessage.ForClient.class,
            ActorMessage.GroupUpdate.class,
            ActorMessage.TerrainChange.class,
            ActorMessage.ReplyTo.class,
            Answer.Outcome.class,
            Envelope.class,
            ActorAddress.OfZone.class,
            ActorAddress.OfPlayer.class,
            ActorAddress.OfGroup.class,
            ActorAddress.OfChannel.class,
            ToAnyActor.Messages.class,
            ToAnyActor.Ack.class,
            ToAnyActor.CallResult.class,
            ToZone.Forward.class,
            ToZone.NpcReport.class,
            ToZone.SubscribeGhosts.class,
            ToZone.Ghosts.class,
            ToZone.StayAwake.class,
            NodeInbox.Batch.class,
            NodeInbox.Announcement.class,
            NodeInbox.ForActor.class,
            PersistentRefs.class,
            Inventory.class,
            Inventory.Stack.class,
            Inventory.Item.class,
            Owner.class,
            Owner.Type.class,
            StoreTransaction.class,
            StoreTransaction.OfStack.class,
            StoreTransaction.OfItem.class,
            StoreTransaction.NewItem.class,
            ActorMessage.Persistence.class,
            ActorMessage.Transact.class,
            ActorMessage.InventoryUpdate.class,
            ActorMessage.StatePatch.class,
            ActorMessage.Disconnected.class,
            ActorMessage.Linger.class,
            ActorMessage.Resumed.class,
            ActorMessage.RequestGroupUpdate.class,
            ActorMessage.Supersede.class,
            Parting.class,
            Farewell.class,
            LoginGrant.class,
            AttachResult.class,
            ToAnyActor.PrepareMigration.class,
            ToAnyActor.Start.class,
            ToZone.Locate.class,
            ToAnyActor.ReloadInventory.class,
            AdminRpc.Question.class,
            AdminRpc.Answer.class,
            NodeInbox.Arrival.class,
            ToConnection.RunLoginRule.class,
            ActorMessage.Rejected.class,
            ActorMessage.Leave.class,
            NodeInbox.Suspended.class,
            Supervisor.Suspension.class,
            SaveRelay.Chunk.class,
            SaveRelay.Ack.class,
            ToZone.Moves.class,
            ToConnection.Moved.class,
            ToConnection.MovesDeclined.class);

    /** Common values, each of which is written as one byte. */
    static final Map<Class<?>, Object> DEFAULTS = Stream.of(
                    Vec3.ZERO,
                    Orientation.ZERO,
                    WorldKey.MAIN,
                    MovementConstraints.USUAL,
                    MovementConstraintHistory.USUAL,
                    Visibility.EVERYONE,
                    GameplayState.Lists.NONE,
                    ConnectionInfo.PLAIN,
                    PendingTimers.EMPTY,
                    Locomotion.STILL,
                    TriggerState.NONE,
                    PersistentRefs.FIRST,
                    Inventory.EMPTY)
            .collect(Collectors.toMap(Object::getClass, value -> value));

    private static final int FIRST_ID = 20;

    private static final List<Optional<RecordCodec>> CODECS = ALL.stream()
            .map(type ->
                    Optional.of(type).filter(Class::isRecord).map(record -> RecordCodec.of(record, Map.of(), DEFAULTS)))
            .toList();

    private MessageTypes() {}

    public static void register(Kryo kryo) {
        for (int i = 0; i < ALL.size(); i++) {
            Class<?> type = ALL.get(i);
            Optional<RecordCodec> codec = CODECS.get(i);
            kryo.register(type, codec.isPresent() ? codec.get() : kryo.getDefaultSerializer(type), FIRST_ID + i);
        }
    }
}
