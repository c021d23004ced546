package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.OpenedHoldings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * This client's copy of its remote list (presence subscriptions), its global list (channel subscriptions) and its
 * groups. The game's rules decide what is on them.
 */
public final class Lists {
    private record GroupKey(String kind, String name) {}

    private final Listener listener;
    private final Map<Long, Contact> contacts = new LinkedHashMap<>();
    private final Map<GroupKey, Group> groups = new LinkedHashMap<>();
    private final Map<String, State> worldStates = new LinkedHashMap<>();
    private List<String> channels = List.of();
    private Optional<OpenedHoldings> opened = Optional.empty();

    Lists(Listener listener) {
        this.listener = listener;
    }

    /** The remote list. The collection is live, and must not be iterated across an update. */
    public Collection<Contact> contacts() {
        return Collections.unmodifiableCollection(contacts.values());
    }

    public Optional<Contact> contact(long id) {
        return Optional.ofNullable(contacts.get(id));
    }

    /** The names of the channels on the global list. */
    public List<String> channels() {
        return channels;
    }

    /** The groups that the player is in. The collection is live, and must not be iterated across an update. */
    public Collection<Group> groups() {
        return Collections.unmodifiableCollection(groups.values());
    }

    Optional<OpenedHoldings> opened() {
        return opened;
    }

    /** Empties the remote list, the groups and what is open, and returns the calls that tell the listener. */
    List<Runnable> clear() {
        List<Runnable> events = new ArrayList<>();
        contacts.values().forEach(contact -> events.add(() -> listener.onContactRemoved(contact)));
        groups.values().forEach(group -> events.add(() -> listener.onGroupRemoved(group)));
        contacts.clear();
        groups.clear();
        opened.ifPresent(closed -> events.add(() -> listener.onOpened(Optional.empty())));
        opened = Optional.empty();
        return events;
    }

    void apply(Wire.Group update) {
        GroupKey key = new GroupKey(update.getKind(), update.getName());
        if (update.getRemoved()) {
            Group removed = groups.remove(key);
            if (removed != null) {
                listener.onGroupRemoved(removed);
            }
            return;
        }
        Group group = new Group(
                update.getName(), update.getMembersList(), State.of(update), Holdings.of(update.getHoldings()));
        if (!group.equals(groups.put(key, group))) {
            listener.onGroup(group);
        }
    }

    void apply(Wire.Presence presence, MessageRegistry registry) {
        if (presence.getRemoved()) {
            Contact removed = contacts.remove(presence.getId());
            if (removed != null) {
                listener.onContactRemoved(removed);
            }
            return;
        }
        Contact contact = new Contact(
                presence.getId(),
                presence.getOnline(),
                MotionCodec.read(presence.getPosition()),
                State.of(presence.getState(), registry));
        contacts.put(contact.id(), contact);
        listener.onContact(contact);
    }

    void apply(Wire.Opened update) {
        Optional<OpenedHoldings> before = opened;
        opened = update.getEntity() == 0
                ? Optional.empty()
                : Optional.of(new OpenedHoldings(update.getEntity(), Holdings.of(update.getHoldings())));
        if (!opened.equals(before)) {
            listener.onOpened(opened);
        }
    }

    <S extends Message> Optional<S> worldState(Class<S> kind) {
        return Optional.ofNullable(worldStates.get(Prototypes.nameOf(kind))).flatMap(state -> state.as(kind));
    }

    /** The server sends each world-wide state again after a resume, changed or not. */
    void apply(Wire.WorldState update) {
        State state = State.of(update);
        if (!state.equals(worldStates.put(state.kind(), state))) {
            listener.onWorldState(state);
        }
    }

    void apply(Wire.Channels list) {
        channels = List.copyOf(list.getNamesList());
    }
}
