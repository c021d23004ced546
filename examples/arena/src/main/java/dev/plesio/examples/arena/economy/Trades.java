package dev.plesio.examples.arena.economy;

import dev.plesio.examples.arena.v1.Accept;
import dev.plesio.examples.arena.v1.Consent;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Lapse;
import dev.plesio.examples.arena.v1.Offer;
import dev.plesio.examples.arena.v1.Sale;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.game.Address;
import dev.plesio.game.Answer;
import dev.plesio.game.Holder;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;
import java.util.Optional;

/**
 * Trades between two fighters at any distance. A transaction can take from anyone, so the game must get consent from
 * both. The buyer consents with an {@link Accept} that repeats the offer. The seller is then asked whether that exact
 * offer is still open.
 *
 * <p>Nothing is held in escrow. If either side has spent its part by then, the whole transaction is refused.
 */
public final class Trades {
    private static final Duration OFFER_LIFETIME = Duration.ofSeconds(30);

    private Trades() {}

    public static void define(Rules rules, Kind<Player> fighters) {
        rules.onRelay(Offer.class, Trades::offer);
        rules.onRelay(Accept.class, Trades::accept);
        fighters.on(Lapse.class, (zone, seller, timer) -> endOffer(seller))
                .onQuestion(Sale.class, Trades::agree)
                .onAnswer(Sale.class, Trades::exchange);
    }

    // Rules that run for the seller.

    private static Verdict offer(Zone zone, Player seller, Offer offer, Address buyer) {
        Optional<Sword> sword = Inventory.swordOf(seller, offer.getSword());
        long potions = Integer.toUnsignedLong(offer.getPotions());
        if (!isAnother(buyer, seller)) {
            return Verdict.refuse("a trade takes two");
        }
        if (potions == 0 && offer.getSword() == 0) {
            return Verdict.refuse("nothing is offered");
        }
        if (potions > seller.holdings().count(Inventory.POTIONS) || (offer.getSword() != 0 && sword.isEmpty())) {
            return Verdict.refuse("you do not have that");
        }
        Offer.Builder verified = offer.toBuilder().clearDescription();
        sword.ifPresent(verified::setDescription);
        Sale sale = Sale.newBuilder()
                .setSeller(seller.id())
                .setBuyer(buyer.player())
                .setOffer(verified)
                .build();
        seller.setState(seller.state(Fighter.class).toBuilder().setOffered(sale).build());
        seller.cancel(Lapse.class);
        seller.after(OFFER_LIFETIME, Lapse.getDefaultInstance());
        return Verdict.acceptAs(sale.getOffer());
    }

    /** An offer ends at the first attempt to accept it. */
    private static Consent agree(Zone zone, Player seller, Sale sale) {
        boolean isCurrent = sale.equals(seller.state(Fighter.class).getOffered());
        if (isCurrent) {
            endOffer(seller);
        }
        return Consent.newBuilder().setGiven(isCurrent).build();
    }

    private static void endOffer(Player seller) {
        seller.setState(seller.state(Fighter.class).toBuilder().clearOffered().build());
    }

    // Rules that run for the buyer.

    private static Verdict accept(Zone zone, Player buyer, Accept accept, Address seller) {
        if (!isAnother(seller, buyer)) {
            return Verdict.refuse("a trade takes two");
        }
        zone.ask(
                seller.player(),
                Sale.newBuilder()
                        .setSeller(seller.player())
                        .setBuyer(buyer.id())
                        .setOffer(accept.getOffer())
                        .build());
        return Verdict.defer(Duration.ofSeconds(5));
    }

    private static void exchange(Zone zone, Player buyer, Answer<Sale> answer) {
        if (answer.reply(Consent.class).filter(Consent::getGiven).isEmpty()) {
            buyer.decide(Verdict.refuse("there is no such offer"));
            return;
        }
        Holder seller = Holder.character(answer.question().getSeller());
        Offer offer = answer.question().getOffer();
        Transaction trade = Transaction.because("trade")
                .move(buyer, seller, Inventory.GOLD, Integer.toUnsignedLong(offer.getPrice()))
                .move(seller, buyer, Inventory.POTIONS, Integer.toUnsignedLong(offer.getPotions()));
        buyer.decide(Verdict.accept()
                .ifCommitted(offer.getSword() == 0 ? trade : trade.moveItem(seller, buyer, offer.getSword())));
    }

    /** A remote message without a recipient would go to everyone whom its sender follows. */
    private static boolean isAnother(Address address, Player self) {
        return address.player() != 0 && address.player() != self.id();
    }
}
