package io.millrace.ledger.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The dead letters of one function. */
public record DeadLetters(Store store, String prefix) {
    /** Does nothing if the event is a dead letter already. */
    public void add(DeadLetter letter, DeadLetter.Content content) throws IOException {
        store.create(
                prefix + letter.id(),
                Records.metadata(letter),
                Records.write(content).getBytes(UTF_8));
    }

    /** In order of {@link DeadLetter#id()}. */
    public List<DeadLetter> list(DeadLetter.Filter filter) throws IOException {
        List<DeadLetter> letters = new ArrayList<>();
        for (Entry entry : store.list(prefix)) {
            letters.add(Records.read(entry, DeadLetter.class));
        }
        return letters.stream().filter(filter::matches).toList();
    }

    public int count() throws IOException {
        return store.list(prefix).size();
    }

    public Optional<DeadLetter.Content> content(DeadLetter letter) throws IOException {
        Optional<byte[]> body = store.body(prefix + letter.id());
        return body.isEmpty()
                ? Optional.empty()
                : Optional.of(Records.read(prefix + letter.id(), body.get(), DeadLetter.Content.class));
    }

    public boolean update(DeadLetter letter) throws IOException {
        return store.update(prefix + letter.id(), Records.metadata(letter), Entry.ANY_VERSION)
                .isPresent();
    }

    public boolean remove(DeadLetter letter) throws IOException {
        return store.delete(prefix + letter.id(), Entry.ANY_VERSION);
    }

    /** Removes the letters that were last written before a time on the store's clock, and returns how many. */
    public int removeOlderThan(Instant storeTime) throws IOException {
        int removed = 0;
        for (Entry entry : store.list(prefix)) {
            if (entry.modified().isBefore(storeTime) && store.delete(entry.name(), entry.version())) {
                removed++;
            }
        }
        return removed;
    }
}
