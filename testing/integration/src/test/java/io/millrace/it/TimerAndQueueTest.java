package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import com.azure.storage.queue.QueueMessageEncoding;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Several real instances of the shop, on Azurite. */
class TimerAndQueueTest extends AzureFolders {
    private final Map<Long, Child> instances = new HashMap<>();
    private QueueClient parcels;

    @Test
    void whenOneOfThreeIsKilledTheTimerNeverOverlapsAndCatchesUpOnceAndNoMessageIsLost() throws Exception {
        Azurite blobs = owned(Azurite.start());
        storage = blobs.connectionStringWith(owned(Azurite.queues()));
        startHub("orders:1");
        parcels = new QueueClientBuilder()
                .connectionString(storage)
                .queueName("parcels")
                .messageEncoding(QueueMessageEncoding.BASE64)
                .buildClient();
        parcels.create();
        List<Child> three = List.of(start(), start(), start());
        three.forEach(instance -> instance.awaitLine("ship runs on"));
        Path holdShip = Files.createFile(folder.resolve("hold-ship"));
        IntStream.range(0, 60).forEach(n -> parcels.sendMessage("p-" + n));
        eventually(() ->
                notes("ship").stream().map(TimerAndQueueTest::pid).distinct().count() == 3
                        && notes("sweep").size() >= 4);
        Path holdSweep = Files.createFile(folder.resolve("hold-sweep"));
        eventually(() -> notes("sweep").getLast().contains("began") && isStillHeld());
        long victim = pid(notes("sweep").getLast());
        int killedAt = notes("sweep").size();

        instances.remove(victim).close();
        Files.delete(holdSweep);
        eventually(() -> notes("sweep").size() >= killedAt + 6);
        // Longer than a message stays hidden, so those that the survivors hold have been renewed.
        eventually(() -> heldFor(holdShip, Duration.ofSeconds(35)));
        Files.delete(holdShip);

        eventually(() -> ended().stream().distinct().count() == 60);
        assertThat(ended()).hasSize(60);
        List<String> sweeps = new ArrayList<>(notes("sweep"));
        String cutShort = sweeps.remove(killedAt - 1);
        for (int i = 0; i + 1 < sweeps.size(); i += 2) {
            assertThat(sweeps.get(i + 1))
                    .as("each run ends before the next begins")
                    .isEqualTo(pid(sweeps.get(i)) + " ended");
        }
        assertThat(sweeps.get(killedAt - 1)).contains(due(cutShort), "\"IsPastDue\":true");
        assertThat(sweeps)
                .filteredOn(line -> line.contains("began"))
                .extracting(TimerAndQueueTest::due)
                .doesNotHaveDuplicates();
        assertThat(Instant.parse(due(sweeps.get(killedAt + 1))))
                .as("what passed meanwhile is not run again")
                .isAfter(Instant.parse(due(cutShort)).plusSeconds(6));

        parcels.sendMessage("exit");
        eventually(() -> instances.values().stream()
                .anyMatch(instance -> !instance.handle().isAlive()));
        Child exited = instances.values().stream()
                .filter(instance -> !instance.handle().isAlive())
                .findFirst()
                .orElseThrow();
        assertThat(exited.awaitExit()).isEqualTo(7);
        assertThat(exited.output()).contains("A function has called System.exit");
    }

    private Child start() {
        Child instance = app(Child.java(
                Map.of(
                        "AzureWebJobsScriptRoot",
                        SHOP,
                        "AzureWebJobsStorage",
                        storage,
                        "OrdersHub",
                        connection,
                        "ShopCosmos",
                        "file:" + folder,
                        "SWEEP_SCHEDULE",
                        "*/2 * * * * *",
                        "SHOP_FOLDER",
                        folder.toString(),
                        "MILLRACE_HTTP_PORT",
                        "0",
                        // An exit that waited for its own call would outlast the test.
                        "MILLRACE_DRAIN_TIME",
                        "1h"),
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=0",
                "-jar",
                jarOf("bindings/azure-functions/host")));
        instances.put(instance.handle().pid(), instance);
        return instance;
    }

    /** A run that began before the hold may have got past it, and would have ended by now. */
    private boolean isStillHeld() throws IOException {
        return heldFor(folder.resolve("sweep"), Duration.ofSeconds(3));
    }

    private static boolean heldFor(Path file, Duration time) throws IOException {
        return Files.getLastModifiedTime(file).toInstant().plus(time).isBefore(Instant.now());
    }

    private List<String> ended() throws IOException {
        return notes("ship").stream()
                .filter(line -> line.contains("ended"))
                .map(line -> line.split(" ", -1)[2])
                .toList();
    }

    private static long pid(String note) {
        return Long.parseLong(note.split(" ", 2)[0]);
    }

    private static String due(String note) {
        return note.replaceFirst(".*\"Next\":\"([^\"]+)\".*", "$1");
    }
}
