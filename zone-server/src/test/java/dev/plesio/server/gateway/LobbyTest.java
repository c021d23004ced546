package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LobbyTest {
    private final Lobby<Integer> lobby = new Lobby<>(1);

    @Test
    void socketsThatWaitToBeTurnedAwayAreBoundedAndNeverDisplaceAPlayer() {
        lobby.arrive(0);
        lobby.loggedIn(0);
        for (int socket = 1; socket <= Lobby.MAX_TURNED_AWAY; socket++) {
            assertThat(lobby.arrive(socket).displaced()).isEmpty();
        }

        Lobby.Arrival<Integer> last = lobby.arrive(-1);

        assertThat(last.hasPlace()).isFalse();
        assertThat(last.displaced()).contains(1);
        assertThat(lobby.size()).isEqualTo(1 + Lobby.MAX_TURNED_AWAY);
    }

    @Test
    void playerWhoLeavesFreesThePlace() {
        lobby.arrive(0);
        lobby.loggedIn(0);

        lobby.closed(0);

        assertThat(lobby.arrive(1).hasPlace()).isTrue();
    }
}
