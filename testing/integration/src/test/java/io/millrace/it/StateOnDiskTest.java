package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StateOnDiskTest extends Deployment {
    private static final int KEYS = 3000;

    @Test
    void stateOutgrowsItsShareOfTheHeapAndNeedsNoMigrationEitherWay() throws IOException {
        startHub("events:2");
        Path cache = folder.resolve("cache");
        int rounds = 0;
        for (String jar : List.of(JournaledApp.JAR, JournaledApp.JAR_WITH_ROCKSDB, JournaledApp.JAR)) {
            boolean onDisk = jar.equals(JournaledApp.JAR_WITH_ROCKSDB);
            send(IntStream.range(0, KEYS).mapToObj(n -> "{\"key\":" + n + "}"), "events", "--key-field", "key");
            Child app = app(JournaledApp.startFrom(
                    jar,
                    "histories",
                    connection,
                    storage,
                    Map.of("MILLRACE_STATE_FOLDER", cache.toString(), "MILLRACE_STATE_SIZE", onDisk ? "4M" : "100M")));
            awaitNoBacklog();
            assertThat(Files.exists(cache)).isEqualTo(rounds++ > 0);
            app.terminate();
        }

        for (String key : List.of("0", "1500", "2999")) {
            assertThat(JSON.readTree(millrace("state", "get", "histories", key))
                            .at("/state/history/events")
                            .asInt())
                    .isEqualTo(3);
        }
    }
}
