package io.millrace.scaler.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.scaler.internal.targets.Processes;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProcessesTest {
    private final List<String> log = new CopyOnWriteArrayList<>();
    private Instant now = Instant.EPOCH;

    @Test
    void anInstanceThatKeepsFailingIsStartedAgainEverMoreSlowly() throws IOException {
        try (Processes processes = running("echo failing; exit 3")) {
            for (int wait : List.of(1, 2, 4)) {
                String ended = "ended with exit code 3. The next starts in " + wait + " s.";
                await().until(() -> {
                    processes.scaleTo(1);
                    return log.stream().anyMatch(line -> line.endsWith(ended));
                });
                now = now.plusSeconds(wait);
            }
        }

        await().untilAsserted(() -> assertThat(log)
                .filteredOn(line -> line.startsWith("["))
                .containsExactly("[1] failing", "[2] failing", "[3] failing"));
    }

    @Test
    void instancesAreStoppedGracefully() throws IOException {
        try (Processes processes =
                running("trap 'echo drained; exit' TERM; echo up; exec 3<&0; cat <&3 >/dev/null & wait")) {
            processes.scaleTo(2);
            await().until(() -> log.size() == 2);

            processes.scaleTo(1);

            await().until(() -> log.contains("[2] drained"));
            assertThat(log).doesNotContain("[1] drained");
        }
        await().until(() -> log.contains("[1] drained"));
    }

    private Processes running(String script) {
        return new Processes(List.of("sh", "-c", script), System.getenv(), "1", log::add, () -> now);
    }
}
