package dev.plesio.server.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.game.Player;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Scope;
import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Utterance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What a rule sees and changes: a draft of one persona, which is thrown away if the rule fails. */
final class Turn implements Zone, Player {
    private static final int MAX_FOLLOWED = 256;
    private static final int MAX_CHANNELS = 32;
    private static final int MAX_CHANNEL_CHARACTERS = 64;

    /** With what may be waiting already, the avatar still fits a message between nodes. */
    private static final int MAX_SENT_BYTES = 64_000;

    private final Gameplay game;
    private final Referee.Scene scene;
    private final Persona before;
    private final Set<Long> following;
    private final Set<String> channels;
    private final List<Utterance> utterances;
    private final List<Dispatch> dispatches;
    private Sheet sheet;
    private long lastNumber;
    private int sentBytes;
    private int shownBytes;

    Turn(Gameplay game, Referee.Scene scene, Persona before) {
        this.game = game;
        this.scene = scene;
        this.before = before;
        this.following = new LinkedHashSet<>(before.lists().following());
        this.channels = new LinkedHashSet<>(before.lists().channels());
        this.utterances = new ArrayList<>(before.sent().utterances());
        this.dispatches = new ArrayList<>(before.sent().dispatches());
        this.sheet = before.sheet().kind() == 0 ? game.firstSheet() : before.sheet();
        this.lastNumber = before.sent().lastNumber();
    }

    @Override
    public long nowMs() {
        return scene.nowMs();
    }

    @Override
    public RandomGenerator random() {
        return scene.random();
    }

    @Override
    public void send(long player, Message message) {
        dispatch(letter(fromRules(message, Scope.SCOPE_REMOTE, Scope.SCOPE_PRIVATE)), List.of(player), null);
    }

    @Override
    public void publish(String channel, Message message) {
        dispatch(letter(fromRules(message, Scope.SCOPE_GLOBAL).setChannel(checked(channel))), List.of(), channel);
    }

    @Override
    public void announce(Message message) {
        dispatch(letter(fromRules(message, Scope.SCOPE_GLOBAL)), List.of(), "");
    }

    @Override
    public long id() {
        return scene.player();
    }

    @Override
    public String name() {
        return before.name();
    }

    @Override
    public Vec3 position() {
        return scene.position();
    }

    @Override
    public boolean is(Class<? extends Message> kind) {
        return game.kindOf(kind) == sheet.kind();
    }

    @Override
    public <S extends Message> S state(Class<S> kind) {
        if (!is(kind)) {
            throw new IllegalArgumentException("this player is not a " + Prototypes.nameOf(kind));
        }
        return Prototypes.parse(kind, ByteString.copyFrom(sheet.whole())).orElseThrow();
    }

    @Override
    public void setState(Message state) {
        sheet = Sheet.of(game.kindOf(state.getClass()), state);
    }

    @Override
    public void show(Message message) {
        Wire.Delivery.Builder delivery = fromRules(message, Scope.SCOPE_LOCAL).setSender(id());
        utter(letter(delivery), game.routeOf(message), List.of());
    }

    @Override
    public List<Long> following() {
        return List.copyOf(following);
    }

    @Override
    public void follow(long player) {
        if (player == 0 || player == id()) {
            throw new IllegalArgumentException("a player can follow only another player");
        }
        add(following, player, MAX_FOLLOWED, "remote");
    }

    @Override
    public void unfollow(long player) {
        following.remove(player);
    }

    @Override
    public List<String> channels() {
        return List.copyOf(channels);
    }

    @Override
    public void join(String channel) {
        add(channels, checked(channel), MAX_CHANNELS, "global");
    }

    @Override
    public void leave(String channel) {
        channels.remove(channel);
    }

    /** A message that the rules send, checked against its route. */
    Wire.Delivery.Builder fromRules(Message message, Scope... scopes) {
        Wire.Route route = game.routeOf(message);
        if (!List.of(scopes).contains(route.getScope())) {
            throw new IllegalArgumentException(
                    route.getName() + " has " + route.getScope() + ", but this needs one of " + List.of(scopes));
        }
        if (!RouteOptions.letServerSend(message.getDescriptorForType())) {
            throw new IllegalArgumentException(route.getName() + " may be sent only by clients");
        }
        return delivery(route, message).setTimeMs(nowMs());
    }

    Wire.Delivery.Builder delivery(Wire.Route route, Message message) {
        if (message.getSerializedSize() > route.getMaxBytes()) {
            throw new IllegalArgumentException("this " + route.getName() + " has " + message.getSerializedSize()
                    + " bytes, and its route allows " + route.getMaxBytes());
        }
        return Wire.Delivery.newBuilder().setRoute(route.getId()).setPayload(message.toByteString());
    }

    Letter letter(Wire.Delivery.Builder delivery) {
        return Letter.of(
                game.catalogue().isMinor(delivery.getRoute()) ? Letter.Kind.MINOR : Letter.Kind.OTHER,
                scene.arrivalMs(),
                Wire.Notice.newBuilder().setDelivery(delivery));
    }

    void utter(Letter letter, Wire.Route route, List<Long> reached) {
        Utterance utterance = new Utterance(numbered(letter), route.getPriority(), reached);
        spend(utterance.bytes());
        shownBytes += utterance.bytes();
        if (shownBytes > Persona.Sent.ECHO_BYTES) {
            throw new IllegalStateException(
                    "one rule may send at most " + Persona.Sent.ECHO_BYTES + " bytes of local messages");
        }
        utterances.add(utterance);
    }

    void dispatch(Letter letter, List<Long> players, @Nullable String channel) {
        Dispatch dispatch = new Dispatch(numbered(letter), players, channel);
        spend(dispatch.bytes());
        dispatches.add(dispatch);
    }

    /** The changed persona. Its new state and the verdict go in one letter, so that no client has only one of them. */
    Persona finish(Line line, Wire.Verdict.@Nullable Builder verdict) {
        List<Wire.Notice.Builder> notices = new ArrayList<>();
        if (!before.joining() && !Arrays.equals(sheet.forOwner(), before.sheet().forOwner())) {
            notices.add(Wire.Notice.newBuilder().setOwnState(sheet.ownersView()));
        }
        if (verdict != null) {
            notices.add(Wire.Notice.newBuilder().setVerdict(verdict));
        }
        if (!notices.isEmpty()) {
            Letter.Kind kind = verdict == null ? Letter.Kind.OTHER : Letter.Kind.VERDICT;
            Letter letter = Letter.of(kind, scene.arrivalMs(), notices.toArray(Wire.Notice.Builder[]::new));
            dispatches.add(new Dispatch(numbered(letter), List.of(id()), null));
        }
        return new Persona(
                before.revision() + 1,
                name(),
                false,
                sheet,
                new Persona.Lists(following(), channels()),
                line,
                new Persona.Sent(lastNumber, List.copyOf(utterances), List.copyOf(dispatches))
                        .withoutOldUtterances(nowMs()),
                before.visibility());
    }

    private Letter numbered(Letter letter) {
        Letter next = letter.after(lastNumber, nowMs());
        lastNumber = next.number();
        return next;
    }

    private void spend(int bytes) {
        sentBytes += bytes;
        if (sentBytes > MAX_SENT_BYTES) {
            throw new IllegalStateException("one rule may send at most " + MAX_SENT_BYTES + " bytes");
        }
    }

    private static <T> void add(Set<T> list, T member, int max, String listName) {
        if (list.size() >= max && !list.contains(member)) {
            throw new IllegalStateException("a " + listName + " list holds at most " + max);
        }
        list.add(member);
    }

    private static String checked(String channel) {
        if (channel.isEmpty() || channel.length() > MAX_CHANNEL_CHARACTERS) {
            throw new IllegalArgumentException("a channel's name has 1 to " + MAX_CHANNEL_CHARACTERS + " characters");
        }
        return channel;
    }
}
