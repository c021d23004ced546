package dev.plesio.examples.arena;

import static dev.plesio.examples.arena.economy.Inventory.GOLD;
import static dev.plesio.examples.arena.economy.Inventory.POTIONS;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.examples.arena.v1.Accept;
import dev.plesio.examples.arena.v1.Offer;
import dev.plesio.examples.arena.v1.Sell;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ann sells, and Bob buys. Each starts with 100 gold and a potion. */
class TradesTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena());
    private static final String NO_OFFER = "there is no such offer";

    @Test
    void swordAndPotionChangeHandsForGoldOnceAcrossZonesAndNodes() {
        ARENA.seeds(4).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 20));
            TestPlayer bob = world.join("bob", Vec3.of(400, 400));
            long sword = ShopTest.buySword(ann);
            world.setLossy(true);

            Sword boast = Sword.newBuilder().setEdge(999).build();
            tell(
                    ann,
                    bob,
                    potionFor(70).toBuilder()
                            .setSword(sword)
                            .setDescription(boast)
                            .build());
            world.runUntil(() -> !bob.received(Offer.class).isEmpty());
            Offer offer = bob.received(Offer.class).get(0);
            List<Action> twice = Stream.of(taking(offer), taking(offer))
                    .map(accept -> bob.client().messages().sendTo(ann.id(), accept))
                    .toList();
            world.run(ofSeconds(6));

            assertThat(offer.getDescription().getEdge()).isEqualTo(5);
            assertThat(twice).extracting(Action::reason).containsExactly("", NO_OFFER);
            assertThat(ann.received(Accept.class)).containsExactly(taking(offer));
            assertThat(ann.client().holdings().stacks()).isEqualTo(Map.of(GOLD, 130L));
            assertThat(ann.client().holdings().items()).isEmpty();
            assertThat(bob.client().holdings().stacks()).isEqualTo(Map.of(GOLD, 30L, POTIONS, 2L));
            assertThat(bob.client().holdings().item(sword)).isPresent();
        });
    }

    @Test
    void nothingMovesIfEitherSideCannotDoItsPart() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(126, 20));
            TestPlayer bob = world.join("bob", Vec3.of(130, 20));
            long sword = ShopTest.buySword(ann);
            Holdings before = bob.holdings();

            for (int price : new int[] {101, -1}) {
                tell(ann, bob, potionFor(price));
                assertThat(tell(bob, ann, taking(potionFor(price))).reason()).isEqualTo("not enough gold");
            }

            tell(ann, bob, potionFor(50).toBuilder().setSword(sword).build());
            ann.act(Sell.newBuilder().setSword(sword).build());
            world.run(ofSeconds(1));
            assertThat(tell(bob, ann, taking(bob.received(Offer.class).get(2))).reason())
                    .isEqualTo("no such item");

            assertThat(bob.holdings()).isEqualTo(before);
            assertThat(ann.holdings().stacks()).isEqualTo(Map.of(GOLD, 80L, POTIONS, 1L));
            assertThat(ann.received(Accept.class)).isEmpty();
        });
    }

    @Test
    void onlyTheCurrentOfferCanBeAcceptedAndOnlyByItsRecipient() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob");
            TestPlayer eve = world.join("eve");
            assertThat(tell(bob, ann, Accept.getDefaultInstance()).reason()).isEqualTo(NO_OFFER);

            tell(ann, bob, potionFor(5));
            tell(ann, bob, potionFor(90));
            assertThat(tell(bob, ann, taking(potionFor(5))).reason()).isEqualTo(NO_OFFER);
            assertThat(tell(eve, ann, taking(potionFor(90))).reason()).isEqualTo(NO_OFFER);

            world.run(ofSeconds(30));
            assertThat(tell(bob, ann, taking(potionFor(90))).reason()).isEqualTo(NO_OFFER);

            tell(ann, bob, potionFor(5));
            ann.leave();
            assertThat(tell(bob, ann, taking(potionFor(5))).reason()).isEqualTo(NO_OFFER);
            assertThat(ann.holdings()).isEqualTo(bob.holdings());
        });
    }

    @Test
    void offerNeedsGoodsAndSomebodyElse() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann");
            TestPlayer bob = world.join("bob");
            Offer bobsSword =
                    Offer.newBuilder().setSword(ShopTest.buySword(bob)).build();

            assertThat(tell(ann, bob, Offer.newBuilder().setPrice(5).build()).reason())
                    .isEqualTo("nothing is offered");
            assertThat(tell(ann, bob, Offer.newBuilder().setPotions(2).build()).reason())
                    .isEqualTo("you do not have that");
            assertThat(tell(ann, bob, bobsSword).reason()).isEqualTo("you do not have that");
            assertThat(tell(ann, ann, potionFor(5)).reason()).isEqualTo("a trade takes two");
            assertThat(ann.act(potionFor(5)).reason()).isEqualTo("a trade takes two");
            assertThat(bob.act(taking(potionFor(5))).reason()).isEqualTo("a trade takes two");
        });
    }

    private static Action tell(TestPlayer sender, TestPlayer recipient, Message message) {
        return sender.await(sender.client().messages().sendTo(recipient.id(), message));
    }

    private static Offer potionFor(int price) {
        return Offer.newBuilder().setPotions(1).setPrice(price).build();
    }

    private static Accept taking(Offer offer) {
        return Accept.newBuilder().setOffer(offer).build();
    }
}
