package io.millrace.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Extend this in a JUnit test, and return your store from {@link #emptyStore()}. */
public abstract class StoreContract {
    private static final byte[] NO_BODY = {};
    private static final Map<String, String> ONE = Map.of("value", "1");
    private static final Map<String, String> TWO = Map.of("value", "2");
    private static final int RACERS = 4;

    /** Gives a store that holds no records. Each test calls it once. */
    protected abstract Store emptyStore() throws Exception;

    @Test
    public void aMissingRecordIsEmptyRatherThanAnError() throws Exception {
        Store store = emptyStore();

        assertThat(store.get("a/b")).isEmpty();
        assertThat(store.body("a/b")).isEmpty();
        assertThat(store.list("a/")).isEmpty();
        assertThat(store.update("a/b", ONE, Entry.ANY_VERSION)).isEmpty();
        assertThat(store.delete("a/b", Entry.ANY_VERSION)).isFalse();
    }

    @Test
    public void onlyTheFirstCreateSucceeds() throws Exception {
        Store store = emptyStore();
        String version = store.create("a/b", ONE, NO_BODY).orElseThrow();

        assertThat(store.create("a/b", TWO, NO_BODY)).isEmpty();

        Entry entry = store.get("a/b").orElseThrow();
        assertThat(entry.metadata()).isEqualTo(ONE);
        assertThat(entry.version()).isEqualTo(version);
        assertThat(store.list("a/")).containsExactly(entry);
    }

    @Test
    public void anUpdateReplacesAllMetadataAndKeepsTheBody() throws Exception {
        Store store = emptyStore();
        byte[] body = {0, '\n', -1, -128};
        String version = store.create("a/b", ONE, body).orElseThrow();

        assertThat(store.update("a/b", Map.of("ownerid", ""), version)).isPresent();

        assertThat(store.list("a/").getFirst().metadata()).isEqualTo(Map.of("ownerid", ""));
        assertThat(store.body("a/b").orElseThrow()).isEqualTo(body);
    }

    @Test
    public void aWriteThatChangesNothingStillOutdatesTheVersion() throws Exception {
        Store store = emptyStore();
        String first = store.create("a/b", ONE, NO_BODY).orElseThrow();
        String second = store.update("a/b", ONE, first).orElseThrow();

        assertThat(store.update("a/b", TWO, first)).isEmpty();
        assertThat(store.delete("a/b", first)).isFalse();
        assertThat(store.delete("a/b", second)).isTrue();
    }

    @Test
    public void aDeletedRecordsVersionNeverMatchesAgain() throws Exception {
        Store store = emptyStore();
        String old = store.create("a/b", ONE, NO_BODY).orElseThrow();
        store.delete("a/b", Entry.ANY_VERSION);

        assertThat(store.update("a/b", TWO, old)).isEmpty();
        assertThat(store.update("a/b", TWO, Entry.ANY_VERSION)).isEmpty();
        assertThat(store.create("a/b", ONE, NO_BODY)).isPresent();
        assertThat(store.update("a/b", TWO, old)).isEmpty();
    }

    @Test
    public void aListingHoldsAllThatIsUnderThePrefixInOrderOfName() throws Exception {
        Store store = emptyStore();
        List<String> names = List.of("a/$default/0", "a/$default/1", "a/10", "a/2", "a/b c%é@+", "a/x", "a/x/y");
        for (String name : names.reversed()) {
            store.create(name, ONE, NO_BODY);
        }
        store.create("ab/outside", ONE, NO_BODY);

        assertThat(store.list("a/")).extracting(Entry::name).isEqualTo(names);
    }

    @Test
    public void metadataThatBlobStorageWouldRefuseIsRefused() throws Exception {
        Store store = emptyStore();
        List<Map<String, String>> refused = List.of(
                Map.of("a-b", "1"),
                Map.of("a", "é"),
                Map.of("a", "1\r\n2"),
                Map.of("a", "x".repeat(Metadata.MAX_BYTES)));

        for (Map<String, String> metadata : refused) {
            assertThatThrownBy(() -> store.create("a/b", metadata, NO_BODY))
                    .isInstanceOf(IllegalArgumentException.class);
        }
        assertThat(store.create("a/b", Map.of("a", "x".repeat(Metadata.MAX_BYTES - 1)), NO_BODY))
                .isPresent();
    }

    @Test
    public void ofRacingCreatesExactlyOneWins() throws Exception {
        Store store = emptyStore();

        for (int round = 0; round < 10; round++) {
            String name = "a/" + round;
            assertThat(race(() -> store.create(name, ONE, NO_BODY).isPresent())).containsOnlyOnce(true);
        }
    }

    @Test
    public void racingUpdatesLoseNoIncrement() throws Exception {
        Store store = emptyStore();
        store.create("a/counter", Map.of("value", "0"), NO_BODY);

        race(() -> {
            for (int added = 0; added < 10; ) {
                Entry entry = store.list("a/").getFirst();
                int next = Integer.parseInt(entry.metadata().getOrDefault("value", "")) + 1;
                if (store.update(entry.name(), Map.of("value", "" + next), entry.version())
                        .isPresent()) {
                    added++;
                }
            }
            return true;
        });

        assertThat(store.get("a/counter").orElseThrow().metadata()).containsEntry("value", "" + RACERS * 10);
    }

    private static List<Boolean> race(Callable<Boolean> racer) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(RACERS)) {
            List<Boolean> results = new ArrayList<>();
            for (var result : threads.invokeAll(Collections.nCopies(RACERS, racer))) {
                results.add(result.get());
            }
            return results;
        }
    }
}
