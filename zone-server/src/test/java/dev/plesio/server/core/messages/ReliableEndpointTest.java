package dev.plesio.server.core.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReliableEndpointTest {
    private static final ActorMessage SUPERSEDE = new ActorMessage(1, new ActorMessage.Supersede(7));
    private static final ActorMessage INVENTORY =
            new ActorMessage(2, new ActorMessage.InventoryUpdate(1, Inventory.EMPTY));

    private final List<Long> acknowledged = new ArrayList<>();
    private final List<ActorMessage.Content> delivered = new ArrayList<>();
    private final MessageBus bus = (MessageBus) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {MessageBus.class},
            (proxy, method, arguments) -> acknowledged.add(((ToAnyActor.Ack) arguments[1]).number()));
    private final ReliableEndpoint endpoint =
            new ReliableEndpoint(new ReliableEndpoint.State(), new ActorAddress.OfPlayer(1), bus, new Counters());

    @Test
    void loneInventoryIsAcknowledgedButNotRememberedAndOtherMessagesStillComeOnce() {
        receive(SUPERSEDE);
        receive(INVENTORY);
        receive(INVENTORY);
        receive(SUPERSEDE);

        assertThat(delivered).containsExactly(SUPERSEDE.content(), INVENTORY.content(), INVENTORY.content());
        assertThat(acknowledged).containsExactly(1L, 2L, 2L, 1L);
    }

    private void receive(ActorMessage message) {
        endpoint.receive(new ToAnyActor.Messages(new ActorAddress.OfPlayer(2), List.of(message)), 0, delivered::add);
    }
}
