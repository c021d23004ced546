package dev.plesio.server.core.rules.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MessageOptions;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.plesio.game.Game;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.sample.Samples.Braggart;
import dev.plesio.server.sample.Samples.Hero;
import dev.plesio.server.sample.Samples.Knock;
import dev.plesio.server.sample.Samples.News;
import dev.plesio.server.sample.Samples.Plain;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GameBuilderTest {
    static final MotionRules DEFAULT_MOTION = new MotionRules(Model.FPW, 6, 6, 100, 0.25, 5_000, 50, 200, 300, 4_000);
    private static final String VALID_ROUTE = "id: 7 scope: LOCAL importance: MINOR ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scope: LOCAL importance: MINOR                               | needs an id
            id: 7 importance: MINOR                                      | needs a scope
            id: 7 scope: 9 importance: MINOR                             | needs a scope
            id: 7 scope: LOCAL                                           | needs an importance
            id: 65536 scope: LOCAL importance: MINOR                     | has id 65536, but the most is 65535
            id: 4294967295 scope: LOCAL importance: MINOR                | has id 4294967295, but
            id: 7 scope: LOCAL importance: MINOR priority: 101           | has priority 101, but the most is 100
            id: 7 scope: LOCAL importance: MINOR max_bytes: 8193         | has max_bytes 8193, but the most is 8192
            id: 7 scope: LOCAL importance: MINOR max_per_second: 201     | has max_per_second 201, but the most is 200
            id: 7 scope: LOCAL importance: MINOR duration_ms: 60001      | has duration_ms 60001, but the most is 60000
            """)
    void wrongRouteStopsTheStartAndNamesItsMessage(String option, String expectedError) {
        FileDescriptor file = fileOf(message(option));

        assertThatThrownBy(() -> define(rules -> rules.messages(file)))
                .isInstanceOf(DefinitionException.class)
                .hasMessageStartingWith("the route of made.Thing " + expectedError);
    }

    static Stream<Arguments> wrongGames() {
        FileDescriptor clashing = fileOf(message("id: 1 scope: PRIVATE importance: MINOR"));
        FileDescriptor nested = fileOf(message(VALID_ROUTE).addNestedType(message(VALID_ROUTE)));
        return Stream.of(
                wrong("made.Thing.Thing and made.Thing both have route id 7", rules -> rules.messages(nested)),
                wrong("sample.v1.Knock and made.Thing both have route id 1", rules -> {
                    rules.players(Hero.class);
                    rules.messages(clashing);
                }),
                wrong(
                        "sample.v1.Plain has a rule, but has no option (plesio.route)",
                        rules -> accept(rules, Plain.class)),
                wrong(
                        "sample.v1.News has a rule, but its direction is FROM_SERVER",
                        rules -> accept(rules, News.class)),
                wrong(
                        "sample.v1.Plain is opened to clients, but has no option",
                        rules -> rules.openToClients(Plain.class)),
                wrong(
                        "sample.v1.News is opened to clients, but its direction",
                        rules -> rules.openToClients(News.class)),
                wrong("sample.v1.Knock has two rules", rules -> {
                    accept(rules, Knock.class);
                    rules.onRelay(Knock.class, (zone, sender, knock, address) -> Verdict.accept());
                }),
                wrong("sample.v1.Hero is declared as a kind twice", rules -> {
                    rules.players(Hero.class);
                    rules.players(Hero.class);
                }),
                wrong(
                        "the threshold of sample.v1.Hero is 2.0 m",
                        rules -> rules.players(Hero.class).threshold(2)),
                wrong(
                        "the threshold of sample.v1.Hero is NaN m",
                        rules -> rules.players(Hero.class).threshold(Double.NaN)),
                wrong(
                        "the turn threshold of sample.v1.Hero is 0.0",
                        rules -> rules.players(Hero.class).turnThreshold(0)),
                wrong(
                        "sample.v1.Purse.coins is seen by OWNER, but lies in sample.v1.Braggart.purses",
                        rules -> rules.players(Braggart.class)));
    }

    @ParameterizedTest
    @MethodSource("wrongGames")
    void wrongDefinitionStopsTheStartAndNamesItsMessage(String expectedError, Game game) {
        assertThatThrownBy(() -> define(game))
                .isInstanceOf(DefinitionException.class)
                .hasMessageStartingWith(expectedError);
    }

    @Test
    void declaringOneTypeRegistersAllRoutesOfItsFileWithDefaults() {
        MessageRegistry registry = define(rules -> rules.players(Hero.class));

        Wire.Route.Builder usual = Wire.Route.newBuilder().setMaxBytes(1_024).setMaxPerSecond(20);
        assertThat(registry.routes())
                .containsExactly(
                        usual.clone()
                                .setId(1)
                                .setName("sample.v1.Knock")
                                .setFromClient(true)
                                .setScope(Wire.Scope.SCOPE_LOCAL)
                                .setPriority(1)
                                .build(),
                        usual.clone()
                                .setId(2)
                                .setName("sample.v1.News")
                                .setScope(Wire.Scope.SCOPE_GLOBAL)
                                .setImportant(true)
                                .setPriority(10)
                                .build());
        assertThat(registry.kinds()).extracting(Wire.Kind::getName).containsExactly("sample.v1.Hero");
    }

    @Test
    void valuesAtTheirLimitsAreAccepted() {
        FileDescriptor file = fileOf(
                message(
                        "id: 65535 scope: LOCAL importance: MINOR priority: 100 max_bytes: 8192 max_per_second: 200 duration_ms: 60000"));

        Wire.Route route = define(rules -> rules.messages(file)).route(65_535).orElseThrow();

        assertThat(List.of(route.getPriority(), route.getMaxBytes(), route.getMaxPerSecond(), route.getDurationMs()))
                .containsExactly(100, 8_192, 200, 60_000);
    }

    @ParameterizedTest
    @CsvSource({"'', false", "direction: FROM_SERVER, false", "direction: 9, false", "direction: FROM_CLIENT, true"})
    void typeWithoutARuleIsAcceptedFromClientsOnlyIfItsRouteSaysSo(String direction, boolean taken) {
        FileDescriptor file = fileOf(message(VALID_ROUTE + direction));

        Wire.Route route = define(rules -> rules.messages(file)).route(7).orElseThrow();

        assertThat(RouteOptions.isOpen(file.getMessageTypes().get(0), false)).isEqualTo(taken);
        assertThat(route.getDirect()).isEqualTo(taken);
    }

    @Test
    void typeThatIsOpenedToClientsMayGoStraightToPeers() {
        Wire.Route route =
                define(rules -> rules.openToClients(Knock.class)).route(1).orElseThrow();

        assertThat(List.of(route.getFromClient(), route.getDirect())).containsOnly(true);
    }

    @Test
    void typeWithARuleNeverGoesStraightToPeers() {
        assertThat(define(rules -> accept(rules, Knock.class))
                        .route(1)
                        .orElseThrow()
                        .getDirect())
                .isFalse();
    }

    private static MessageRegistry define(Game game) {
        return GameDefinition.of("sample", game, DEFAULT_MOTION, defaults -> defaults, new FaultLog())
                .registry();
    }

    private static Arguments wrong(String expectedError, Game game) {
        return arguments(expectedError, game);
    }

    private static void accept(Rules rules, Class<? extends Message> type) {
        rules.onAction(type, (zone, player, message) -> Verdict.accept());
    }

    private static DescriptorProto.Builder message(String option) {
        try {
            return DescriptorProto.newBuilder()
                    .setName("Thing")
                    .setOptions(MessageOptions.newBuilder()
                            .setExtension(Options.route, TextFormat.parse(option, Options.Route.class)));
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static FileDescriptor fileOf(DescriptorProto.Builder message) {
        FileDescriptorProto file = FileDescriptorProto.newBuilder()
                .setName("made.proto")
                .setPackage("made")
                .addMessageType(message)
                .build();
        try {
            return FileDescriptor.buildFrom(file, new FileDescriptor[] {Options.getDescriptor()});
        } catch (DescriptorValidationException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
