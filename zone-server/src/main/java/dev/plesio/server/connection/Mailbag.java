package dev.plesio.server.connection;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.world.Machine;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** What is addressed to one client and has not been written yet. None of it is ever dropped. */
final class Mailbag {
    private static final int FRAME_BYTES = 32 << 10;

    private final Subscriptions subscriptions;
    private final LongConsumer onOwed;
    private final ArrayDeque<Letter> letters = new ArrayDeque<>(0);

    /** Those of the letters that are the Player's, and not a channel's. */
    private final ArrayDeque<Letter> resumable = new ArrayDeque<>(0);

    private long lastNotice;
    private List<String> channels = List.of();
    private long firstFromChannels;
    private int bytes;
    private long owedSinceMs = Machine.NEVER;

    /** @param onOwed is given {@link #owedSinceMs} with each letter */
    Mailbag(Subscriptions subscriptions, LongConsumer onOwed) {
        this.onOwed = onOwed;
        this.subscriptions = subscriptions;
    }

    /**
     * Joins these channels, and leaves all others. The client is told from here, among the channels' own letters, so
     * it hears a channel exactly while that is on its list.
     */
    void subscribe(List<String> wanted, long nowMs) {
        if (!wanted.equals(channels)) {
            List<String> named = named(wanted);
            if (!named.equals(named(channels))) {
                Wire.Channels.Builder list = Wire.Channels.newBuilder().addAllNames(named);
                add(Letter.of(Letter.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setChannels(list)));
            }
            wanted.forEach(channel -> subscriptions.join(channel, this, nowMs));
            channels.stream()
                    .filter(channel -> !wanted.contains(channel))
                    .forEach(channel -> subscriptions.leave(channel, this, nowMs));
            channels = wanted;
        }
    }

    /** For a letter from the Player, which would send it again after a resume. */
    void addResumable(Letter letter) {
        resumable.add(letter);
        add(letter);
    }

    /** The number of the last such letter that has been handed over. */
    long lastNotice() {
        return lastNotice;
    }

    /** The client's last connection may have brought those. */
    void skipChannelsBefore(long nowMs) {
        firstFromChannels = Letter.numberBefore(nowMs);
    }

    void addFromChannel(Letter letter) {
        if (letter.number() > firstFromChannels) {
            add(letter);
        }
    }

    private void add(Letter letter) {
        letters.add(letter);
        bytes += letter.bytes();
        owedSinceMs = Math.min(owedSinceMs, letter.kind() == Letter.Kind.VERDICT ? 0 : letter.sentMs());
        onOwed.accept(owedSinceMs);
    }

    /** Since when the client has been waiting, or {@link Machine#NEVER}. For a verdict, that is since ever. */
    long owedSinceMs() {
        return owedSinceMs;
    }

    boolean isOverfull() {
        return bytes > Limits.UNSENT_BYTES;
    }

    /** Hands over one frame's worth, oldest first. */
    @SuppressWarnings("ReferenceEquality") // The same letter is in both queues.
    void drain(Consumer<Letter> out) {
        for (int rest = bytes - FRAME_BYTES; !letters.isEmpty() && bytes > rest; ) {
            bytes -= letters.getFirst().bytes();
            if (letters.getFirst() == resumable.peekFirst()) {
                lastNotice = resumable.removeFirst().number();
            }
            out.accept(letters.removeFirst());
        }
        if (letters.isEmpty()) {
            owedSinceMs = Machine.NEVER;
        }
    }

    /** Without the one that reaches everyone. */
    private static List<String> named(List<String> channels) {
        return channels.stream().filter(name -> !name.isEmpty()).toList();
    }
}
