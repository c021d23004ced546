package dev.plesio.microbench;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.ImmutableCollectionsSerializers;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.codec.MessageTypes;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Writes and reads a move and the zone's answer to it, with {@code RecordCodec} and with Kryo's own serializers. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CodecBenchmark {
    private static final long NOW_MS = 1L << 40;

    @Param({"true", "false"})
    public boolean recordCodec;

    private final Kryo kryo = new Kryo();
    private final Output output = new Output(4_096);
    private final List<Object> messages;

    public CodecBenchmark() {
        Motion motion = Motion.walking(NOW_MS, Vec3.of(120.5, 60.25), Vec3.of(3, 4));
        GameplayState gameplay = GameplayState.fresh(
                "walker",
                GameplayState.Phase.PLAYING,
                EncodedState.BLANK,
                PendingTimers.EMPTY,
                Visibility.EVERYONE,
                PersistentRefs.FIRST);
        EntityState avatar = new EntityState(
                1L << 60,
                NOW_MS,
                new ZoneKey(1, 0),
                new VerifierState(motion, 1.5, 1.5, 0),
                MovementConstraintHistory.USUAL,
                70,
                null,
                gameplay);
        Command move = new Command(70, NOW_MS, NOW_MS, new Command.Move(motion, 0, 0));
        messages =
                List.of(new ToZone.Commands(avatar.id(), NOW_MS, List.of(move), 0), new ToPlayer.Here(avatar, NOW_MS));
    }

    @Setup
    public void register() {
        if (recordCodec) {
            MessageTypes.register(kryo);
        } else {
            MessageTypes.ALL.forEach(kryo::register);
            kryo.register(CachedMessage.class).setInstantiator(() -> new CachedMessage(new byte[0]));
            ImmutableCollectionsSerializers.registerSerializers(kryo);
        }
    }

    @Benchmark
    public void moveAndAnswer(Blackhole sink) {
        for (Object message : messages) {
            output.reset();
            kryo.writeClassAndObject(output, message);
            sink.consume(kryo.readClassAndObject(new Input(output.getBuffer(), 0, output.position())));
        }
    }
}
