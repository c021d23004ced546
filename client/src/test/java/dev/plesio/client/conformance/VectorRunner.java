package dev.plesio.client.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Contact;
import dev.plesio.client.Group;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.State;
import dev.plesio.client.Sync;
import dev.plesio.client.Transport;
import dev.plesio.client.conformance.v1.Buy;
import dev.plesio.client.conformance.v1.Hero;
import dev.plesio.client.conformance.v1.Say;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Runs a client through one vector's steps, and reports the values that a step can expect. */
final class VectorRunner {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final EventLog eventLog = new EventLog();
    private final List<byte[]> sent = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final Client client;
    private Transport.Events newest;
    private boolean opening;
    private long clockNs;
    private double yaw;

    VectorRunner(JsonNode vector) {
        Login login =
                Login.guest("ada").sync(Sync.valueOf(upper(vector.path("sync").asText("adaptive"))));
        client = Client.connect(new Link(), login, eventLog, () -> clockNs);
        client.setSmoother(Smoother.valueOf(upper(vector.path("smoother").asText("linear"))));
        client.messages()
                .predict(
                        Buy.class,
                        Hero.class,
                        (hero, buy) -> hero.toBuilder()
                                .setGold(hero.getGold() - buy.getPrice())
                                .build());
        client.messages().on(Say.class, (say, how) -> eventLog.note("say " + how.sender() + " " + say.getText()));
    }

    void play(JsonNode step) throws IOException {
        for (int i = 0; i < step.path("times").asInt(1); i++) {
            clockNs += step.path("ms").asLong() * 1_000_000;
            if (step.has("receive")) {
                newest.received(
                        parse(step.get("receive"), ServerFrame.newBuilder()).toByteArray());
            }
            if (step.has("break")) {
                newest.closed("broken");
            }
            client.update();
            if (opening) {
                opening = false;
                newest.opened();
            }
            act(step);
        }
    }

    JsonNode observe(String what) throws IOException {
        return switch (what) {
            case "worldTimeMs" -> JSON.valueToTree(client.worldTimeMs());
            case "sent" -> takeSent();
            case "events" -> JSON.valueToTree(eventLog.take());
            case "position" -> numbers(avatar().position());
            case "unverified" -> JSON.valueToTree(avatar().unverified().size());
            case "state" -> tree(avatar().state());
            case "replicas" -> replicas();
            case "actions" -> actions();
            case "lists" -> lists();
            default -> throw new IllegalArgumentException("no vector can expect " + what);
        };
    }

    private void act(JsonNode step) throws IOException {
        if (step.has("steer")) {
            JsonNode steer = step.get("steer");
            double seconds = client.frameSeconds();
            yaw = steer.path("yaw").asDouble(yaw) + steer.path("turn").asDouble() * seconds;
            Vec3 ahead = Vec3.of(StrictMath.cos(yaw), StrictMath.sin(yaw));
            avatar().face(Orientation.heading(yaw));
            avatar().moveTo(avatar().position()
                    .plus(ahead.times(steer.get("speed").asDouble() * seconds)));
        }
        if (step.has("moveTo")) {
            avatar().moveTo(point(step.get("moveTo")));
        }
        if (step.has("walkTo")) {
            avatar().walkTo(point(step.get("walkTo")), step.get("speed").asDouble());
        }
        if (step.has("buy")) {
            actions.add(client.messages().send(parse(step.get("buy"), Buy.newBuilder())));
        }
        if (step.has("say")) {
            actions.add(client.messages().send(parse(step.get("say"), Say.newBuilder())));
        }
    }

    private JsonNode takeSent() throws IOException {
        ArrayNode parts = JSON.createArrayNode();
        for (byte[] bytes : sent) {
            JsonNode frame = tree(ClientFrame.parseFrom(bytes));
            if (frame.has("commands")) {
                frame.get("commands").forEach(command -> parts.add(withoutZeroVectors(command)));
            } else {
                if (frame.path("hello") instanceof ObjectNode hello) {
                    hello.remove("capabilities");
                }
                parts.add(frame);
            }
        }
        sent.clear();
        return parts;
    }

    private static JsonNode withoutZeroVectors(JsonNode command) {
        if (command.at("/move/motion") instanceof ObjectNode motion) {
            motion.removeIf(field -> field.isObject() && field.isEmpty());
        }
        return command;
    }

    private JsonNode replicas() throws IOException {
        ObjectNode all = JSON.createObjectNode();
        for (Replica replica : client.replicas()) {
            Orientation facing = replica.orientation();
            ObjectNode one = all.putObject(Long.toString(replica.id()));
            one.set("position", numbers(replica.position()));
            one.set("velocity", numbers(replica.velocity()));
            one.set("orientation", numbers(new Vec3(facing.roll(), facing.pitch(), facing.yaw())));
            one.set("state", tree(replica.state()));
        }
        return all;
    }

    private JsonNode actions() {
        ArrayNode all = JSON.createArrayNode();
        for (Action action : actions) {
            all.addObject()
                    .put("status", action.status().name().toLowerCase(Locale.ROOT))
                    .put("predicted", action.isPredicted())
                    .put(
                            "progress",
                            action.playback()
                                    .map(playback -> rounded(playback.progressAt(client.worldTimeMs())))
                                    .orElse(null));
        }
        return all;
    }

    private JsonNode lists() throws IOException {
        ObjectNode lists = JSON.createObjectNode();
        lists.set("channels", JSON.valueToTree(client.lists().channels()));
        ObjectNode contacts = lists.putObject("contacts");
        for (Contact contact : client.lists().contacts()) {
            ObjectNode one = contacts.putObject(Long.toString(contact.id())).put("online", contact.online());
            one.set("position", numbers(contact.position()));
            one.set("state", tree(contact.state()));
        }
        ObjectNode groups = lists.putObject("groups");
        for (Group group : client.lists().groups()) {
            ObjectNode one = groups.putObject(group.name());
            group.members().stream().map(String::valueOf).forEach(one.putArray("members")::add);
            one.set("state", tree(group.state()));
        }
        lists.set("stacks", JSON.valueToTree(client.holdings().stacks()));
        ArrayNode items = lists.putArray("items");
        client.holdings().items().forEach(item -> items.add(Long.toString(item.id())));
        return lists;
    }

    private Avatar avatar() {
        return client.avatar().orElseThrow();
    }

    private static Message parse(JsonNode json, Message.Builder builder) throws IOException {
        JsonFormat.parser().merge(json.toString(), builder);
        return builder.build();
    }

    private static JsonNode tree(Message message) throws IOException {
        return JSON.readTree(JsonFormat.printer().print(message));
    }

    private static JsonNode tree(State state) throws IOException {
        Optional<Hero> hero = state.as(Hero.class);
        return hero.isPresent() ? tree(hero.get()) : JSON.nullNode();
    }

    private static Vec3 point(JsonNode xyz) {
        return new Vec3(xyz.get(0).asDouble(), xyz.get(1).asDouble(), xyz.get(2).asDouble());
    }

    private static JsonNode numbers(Vec3 vector) {
        return JSON.createArrayNode()
                .add(rounded(vector.x()))
                .add(rounded(vector.y()))
                .add(rounded(vector.z()));
    }

    private static BigDecimal rounded(double value) {
        return new BigDecimal(BigDecimal.valueOf(value)
                .setScale(6, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString());
    }

    private static String upper(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    private final class Link implements Transport {
        @Override
        public void open(Events events) {
            newest = events;
            opening = true;
        }

        @Override
        public void send(byte[] frame) {
            sent.add(frame);
        }

        @Override
        public void close() {}

        @Override
        public Optional<Transport> redial() {
            return Optional.of(new Link());
        }
    }
}
