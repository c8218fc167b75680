package io.millrace.blob.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import io.millrace.access.internal.Access;
import io.millrace.spi.FunctionContext;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceCacheTest {
    private static final Duration REFRESH = Duration.ofSeconds(10);

    @TempDir
    Path folder;

    private final AtomicLong now = new AtomicLong();
    private final List<String> parsed = new ArrayList<>();

    @Test
    void aBlobIsParsedOnceForEachVersionAndItsLastGoodCopyOutlivesABadOne() throws Exception {
        ReferenceCache cache = cache(false, 10_000);
        put("a", "1");
        assertThat(cache.get("box/a")).contains(1);

        put("a", "22");
        assertThat(cache.get("box/a")).contains(1);
        assertThat(later(cache)).contains(22);
        assertThat(later(cache)).contains(22);
        assertThat(parsed).containsExactly("1", "22");

        put("a", "broken");
        assertThat(later(cache)).contains(22);
        Files.delete(folder.resolve("box/a"));
        assertThat(later(cache)).contains(22);
    }

    @Test
    void aMissingBlobIsAnErrorUnlessItMayBeMissing() throws Exception {
        assertThatThrownBy(() -> cache(false, 10_000).get("box/a"))
                .hasMessageContaining("make the parameter an Optional");

        ReferenceCache optional = cache(true, 10_000);
        assertThat(optional.get("box/a")).isEmpty();
        put("a", "1");
        assertThat(later(optional)).contains(1);
    }

    @Test
    void theLeastLatelyUsedGoesWhenTheCacheIsFullAndALargerBlobIsRefused() throws Exception {
        ReferenceCache cache = cache(false, 1100);
        for (String name : List.of("1", "2", "3")) {
            put(name, name);
        }
        put("large", "0".repeat(1101));

        for (String name : List.of("1", "2", "1", "3", "1", "2")) {
            cache.get("box/" + name);
        }

        assertThat(parsed).containsExactly("1", "2", "3", "2");
        assertThatThrownBy(() -> cache.get("box/large")).hasMessageContaining("millrace.blob.cache-size");
    }

    private Optional<Object> later(ReferenceCache cache) throws Exception {
        now.addAndGet(REFRESH.toNanos());
        return cache.get("box/a");
    }

    private ReferenceCache cache(boolean mayBeMissing, int capacity) {
        FunctionContext.Reader parser = content -> {
            parsed.add(new String(content, UTF_8));
            return Integer.valueOf(parsed.getLast());
        };
        return new ReferenceCache(blobs(), parser, mayBeMissing, REFRESH, capacity, Runnable::run, now::get);
    }

    private void put(String name, String content) throws IOException {
        blobs().put("box/" + name, BinaryData.fromString(content), null);
    }

    private Blobs blobs() {
        return new StorageAccount("test", "file:" + folder, Access.DEFAULT).blobs();
    }
}
