package dev.plesio.server.cluster;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.game.Agenda;
import dev.plesio.server.game.Belongings;
import dev.plesio.server.game.Gait;
import dev.plesio.server.game.Likeness;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Saying;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.game.Supervisor;
import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.Footholds;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Luggage;
import dev.plesio.server.world.Pass;
import dev.plesio.server.world.Reception;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToLoop;
import dev.plesio.server.world.ToMirror;
import dev.plesio.server.world.ToPlayer;
import dev.plesio.server.world.ToZone;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The bytes of messages between nodes. A record's fields are written untagged, so a message that changes its fields
 * must become a new type with a new id. One codec serves one thread.
 */
public final class KryoCodec implements Luggage.Codec {
    /** A type's id is its place here plus this. Append only. */
    private static final int FIRST_ID = 20;

    private static final int FIRST_LUGGAGE_ID = 1_000;

    private static final List<Class<?>> TYPES = List.of(
            byte[].class,
            Vec3.class,
            ZoneKey.class,
            Motion.class,
            Verified.class,
            Refusal.class,
            Avatar.class,
            Avatar.Pullback.class,
            Command.class,
            Session.class,
            LocalList.class,
            ToZone.Admit.class,
            ToZone.Admitted.class,
            ToZone.Commands.class,
            ToZone.Remove.class,
            ToZone.Watch.class,
            ToZone.Unwatch.class,
            ToPlayer.Attach.class,
            ToPlayer.Commands.class,
            ToPlayer.Logout.class,
            ToPlayer.Here.class,
            ToPlayer.HandedOver.class,
            ToPlayer.Absent.class,
            ToPlayer.Gone.class,
            ToConnection.Status.class,
            ToConnection.Dismissed.class,
            ToMirror.Delta.class,
            ToMirror.Snapshot.class,
            ToMirror.Beat.class,
            ToMirror.Entry.class,
            ToMirror.Departure.class,
            Switchboard.ForConnection.class,
            Switchboard.ForLoops.class,
            Timekeeper.Question.class,
            Timekeeper.Answer.class,
            Terms.class,
            Orientation.class,
            Command.Move.class,
            Command.Walk.class,
            Command.Say.class,
            Command.Refused.class,
            Saying.class,
            Persona.class,
            Persona.Lists.class,
            Persona.Sent.class,
            Sheet.class,
            Line.class,
            Line.Peer.class,
            Letter.class,
            Letter.Kind.class,
            Dispatch.class,
            Utterance.class,
            ToZone.Dispatched.class,
            ToZone.Restate.class,
            ToPlayer.Delivered.class,
            ToPlayer.Letters.class,
            ToPlayer.Received.class,
            ToPlayer.Published.class,
            ToPlayer.Follow.class,
            ToPlayer.Presence.class,
            ToConnection.Letters.class,
            ToChannel.Publish.class,
            ToChannel.Watch.class,
            ToLoop.Bulletin.class,
            WorldKey.class,
            Patch.class,
            Footing.class,
            Footholds.class,
            Footholds.Offer.class,
            Visibility.class,
            Saying.Aim.class,
            Saying.Origin.class,
            Persona.Phase.class,
            Agenda.class,
            Agenda.Timer.class,
            Agenda.Question.class,
            Agenda.Deferred.class,
            Gait.class,
            Senses.class,
            Senses.Inside.class,
            Likeness.class,
            Packed.class,
            Parcel.class,
            Parcel.Note.class,
            Parcel.Reply.class,
            Parcel.ForClient.class,
            Parcel.GroupNews.class,
            Parcel.Repatch.class,
            Parcel.Asker.class,
            Answer.Outcome.class,
            Shipment.class,
            Mailbox.OfZone.class,
            Mailbox.OfPlayer.class,
            Mailbox.OfGroup.class,
            Mailbox.OfChannel.class,
            Carriage.Parcels.class,
            Carriage.Receipt.class,
            Carriage.Performed.class,
            ToZone.Forward.class,
            ToZone.News.class,
            ToZone.Listen.class,
            ToZone.Ghosts.class,
            ToZone.StayAwake.class,
            Switchboard.Bundle.class,
            Switchboard.Claims.class,
            Switchboard.ForEntity.class,
            Belongings.class,
            Purse.class,
            Purse.Stack.class,
            Purse.Item.class,
            Owner.class,
            Owner.Type.class,
            Deal.class,
            Deal.OfStack.class,
            Deal.OfItem.class,
            Deal.NewItem.class,
            Parcel.Permanence.class,
            Parcel.Transact.class,
            Parcel.Stock.class,
            Parcel.Amend.class,
            Parcel.Parted.class,
            Parcel.Linger.class,
            Parcel.Resumed.class,
            Parcel.Hail.class,
            Parcel.Supersede.class,
            Parting.class,
            Farewell.class,
            Pass.class,
            Reception.class,
            Carriage.Vacate.class,
            Carriage.Rouse.class,
            ToZone.Seek.class,
            Carriage.Restock.class,
            Hotline.Question.class,
            Hotline.Answer.class,
            Switchboard.Arrival.class,
            ToConnection.RunLoginRule.class,
            Parcel.Rejected.class,
            Parcel.Leave.class,
            Switchboard.Suspended.class,
            Supervisor.Suspension.class,
            SaveRelay.Chunk.class,
            SaveRelay.Ack.class);

    /** Each of these is written as one byte. */
    private static final Map<Class<?>, Object> USUAL = Stream.of(
                    Vec3.ZERO,
                    Orientation.ZERO,
                    WorldKey.MAIN,
                    Footing.USUAL,
                    Footholds.USUAL,
                    Visibility.EVERYONE,
                    Persona.Lists.NONE,
                    Line.PLAIN,
                    Agenda.EMPTY,
                    Gait.STILL,
                    Senses.NONE,
                    Belongings.FIRST,
                    Purse.EMPTY)
            .collect(Collectors.toMap(Object::getClass, value -> value));

    private static final Map<Class<?>, RecordCodec> RECORDS = Stream.concat(TYPES.stream(), Luggage.TYPES.stream())
            .filter(Class::isRecord)
            .collect(Collectors.toMap(type -> type, type -> RecordCodec.of(type, USUAL)));

    private final Kryo kryo = new Kryo();
    private final Output output = new Output(4_096, -1);

    public KryoCodec() {
        kryo.setRegistrationRequired(true);
        kryo.setReferences(false);
        register(TYPES, FIRST_ID);
        register(Luggage.TYPES, FIRST_LUGGAGE_ID);
    }

    @Override
    public byte[] encode(Object message) {
        return written(message).toBytes();
    }

    @Override
    public Object decode(byte[] bytes) {
        return kryo.readClassAndObject(new Input(bytes));
    }

    void encode(Object message, ByteBuffer into) {
        into.put(written(message).getBuffer(), 0, output.position());
    }

    private void register(List<Class<?>> types, int firstId) {
        for (int i = 0; i < types.size(); i++) {
            Class<?> type = types.get(i);
            kryo.register(type, type.isRecord() ? RECORDS.get(type) : kryo.getDefaultSerializer(type), firstId + i);
        }
    }

    private Output written(Object message) {
        output.reset();
        kryo.writeClassAndObject(output, message);
        return output;
    }
}
