package dev.plesio.server.core.recovery;

/** Turns an actor's {@code State}, a record of its checkpoint or a {@link CheckpointMessage} into bytes, and back. */
public interface StateCodec {

    byte[] encode(Object value);

    Object decode(byte[] bytes);
}
