package dev.plesio.server.world;

import dev.plesio.server.game.Quotas;
import dev.plesio.server.mail.Batches;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Senders;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One channel of the global list. It puts its members' letters into one order, and sends each once to every node that
 * has a member. It keeps the latest, for a loop that has missed some.
 */
public final class Channel implements Movable<ToChannel> {
    private static final long HISTORY_MS = 30_000;
    private static final int HISTORY_BYTES = 4 << 20;
    private static final long TIDY_MS = 5_000;

    record Bag(
            List<Letter> history,
            long last,
            long lastForgotten,
            List<Watchers.Watcher> watchers,
            List<Senders.Bag<Long>> senders,
            Courier.Bag courier) {}

    private final String name;
    private final Post post;
    private final Counters counters;
    private final Watchers watchers = new Watchers();
    private final Senders<Long> senders = new Senders<>();
    private final Courier courier;
    private final ArrayDeque<Letter> history = new ArrayDeque<>();
    private int historyBytes;
    private long last;
    private long lastForgotten;
    private long tidyMs;

    /** Held while it keeps letters that nobody watches. */
    private Quotas.@Nullable Permit permit;

    public Channel(String name, Post post, Counters counters, long nowMs) {
        this.name = name;
        this.post = post;
        this.counters = counters;
        this.tidyMs = nowMs + TIDY_MS;
        this.courier = new Courier(new Mailbox.OfChannel(name), post, counters);
    }

    @Override
    public void receive(ToChannel message, long nowMs) {
        if (message instanceof ToChannel.Publish publish) {
            List<Letter> fresh = new ArrayList<>();
            long taken = senders.take(publish.from(), publish.letters(), nowMs, fresh::add);
            post.toPlayer(publish.from(), new ToPlayer.Published(name, taken));
            publish(fresh, nowMs);
        } else if (message instanceof Carriage carriage) {
            List<Letter> fresh = new ArrayList<>();
            courier.receive(carriage, nowMs, content -> {
                if (content instanceof Parcel.ForClient mail) {
                    fresh.add(mail.letter());
                }
            });
            publish(fresh, nowMs);
        } else if (message instanceof ToChannel.Watch watch) {
            watchers.add(watch.node(), watch.loop(), nowMs);
            catchUp(watch);
        }
        holdToQuota(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        tidyMs = nowMs + TIDY_MS;
        watchers.expire(nowMs);
        forget(nowMs);
        holdToQuota(nowMs);
    }

    @Override
    public long nextWakeMs() {
        return tidyMs;
    }

    @Override
    public boolean isFinished() {
        return watchers.isEmpty() && history.isEmpty();
    }

    @Override
    public void begin(@Nullable Object luggage, long nowMs) {
        if (luggage instanceof Bag bag) {
            history.addAll(bag.history);
            historyBytes = bag.history.stream().mapToInt(Letter::bytes).sum();
            last = bag.last;
            lastForgotten = bag.lastForgotten;
            bag.watchers.forEach(watcher -> watchers.add(watcher.node(), watcher.loop(), nowMs));
            senders.unpack(bag.senders);
            courier.unpack(bag.courier, nowMs);
        }
    }

    @Override
    public void conclude(long nowMs) {
        release();
    }

    @Override
    public void stop(long nowMs) {
        release();
    }

    @Override
    public Object pack() {
        return new Bag(List.copyOf(history), last, lastForgotten, watchers.pack(), senders.pack(), courier.pack());
    }

    /** A rule can publish under ever new names. Past the quota, a channel that nobody watches keeps nothing, and ends. */
    private void holdToQuota(long nowMs) {
        if (!watchers.isEmpty() || history.isEmpty()) {
            release();
            return;
        }
        if (permit == null) {
            permit = counters.quotas().keepUnheardChannel(nowMs);
        }
        if (permit == null) {
            counters.logOverLimit(
                    "A published message",
                    "it is not kept for latecomers, since this node has its limit of channels like " + name
                            + " that nobody is in");
            lastForgotten = last;
            history.clear();
            historyBytes = 0;
        }
    }

    private void release() {
        if (permit != null) {
            permit.release();
            permit = null;
        }
    }

    private void publish(List<Letter> letters, long nowMs) {
        long previous = last;
        List<Letter> fresh = new ArrayList<>();
        for (Letter letter : letters) {
            Letter numbered = letter.after(last, nowMs);
            last = numbered.number();
            fresh.add(numbered);
            history.add(numbered);
            historyBytes += numbered.bytes();
        }
        if (!fresh.isEmpty()) {
            ToLoop bulletin = new ToLoop.Bulletin(name, previous, fresh);
            watchers.forEachNode((node, loops) -> post.toLoops(node, loops, bulletin));
            forget(nowMs);
        }
    }

    private void catchUp(ToChannel.Watch watch) {
        if (watch.after() >= last) {
            return;
        }
        if (watch.after() < lastForgotten) {
            counters.count(Counters.Event.LETTERS_LOST);
        }
        long previous = watch.after();
        List<Letter> missed = history.stream()
                .filter(letter -> letter.number() > watch.after())
                .toList();
        for (List<Letter> batch : Batches.of(missed, Letter::bytes)) {
            post.toLoops(watch.node(), 1L << watch.loop(), new ToLoop.Bulletin(name, previous, batch));
            previous = batch.get(batch.size() - 1).number();
        }
    }

    private void forget(long nowMs) {
        while (!history.isEmpty()
                && (historyBytes > HISTORY_BYTES
                        || history.getFirst().number() < Letter.numberBefore(nowMs - HISTORY_MS))) {
            historyBytes -= history.getFirst().bytes();
            lastForgotten = history.removeFirst().number();
        }
    }
}
