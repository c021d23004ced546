package dev.plesio.server.cluster.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SaveStreamTest {
    @Test
    void savesOfAnySizeArriveOnceAndInOrderThoughChunksAndAcknowledgementsAreLostOrLate() {
        Random random = new Random(1);
        SaveStream sender = new SaveStream();
        SaveStream receiver = new SaveStream();
        List<Request.FinalSave> sent = new ArrayList<>();
        List<Request.FinalSave> received = new ArrayList<>();
        List<Runnable> network = new ArrayList<>();

        while (sent.size() < 200 || !sender.isEmpty()) {
            if (sent.size() < 200 && random.nextInt(8) == 0) {
                byte[] data = new byte[random.nextInt(300)];
                random.nextBytes(data);
                sent.add(new Request.FinalSave(
                        new Request.Save(Owner.character(sent.size()), 1, 2, data, 3, List.of(4L), 0, 5), true, 6));
                sender.append(SaveStream.encode(sent.get(sent.size() - 1)));
            }
            long offset = sender.start();
            byte[] chunk = sender.first(100);
            network.add(() -> {
                received.addAll(receiver.receive(offset, chunk));
                long end = receiver.end();
                network.add(() -> sender.dropUpTo(end));
            });
            while (network.size() > 3) {
                Runnable delivery = network.remove(random.nextInt(network.size()));
                if (random.nextInt(3) != 0) {
                    delivery.run();
                }
            }
        }

        assertThat(received).usingRecursiveComparison().isEqualTo(sent);
    }
}
