package io.millrace.host.internal.records;

import static java.util.stream.Collectors.joining;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.Parallel;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The dead letters of one function. There may be millions, so nothing here holds or counts them all at once.
 *
 * @param tally the name of the record that counts them
 */
public record DeadLetters(Store store, String prefix, String tally) {
    /** Up to here they are counted by listing them, which is exact. */
    public static final int COUNTED_EXACTLY = 1000;

    private static final int PAGE = 1000;

    /** It misses what a host wrote just before it crashed. */
    private record Tally(long count) {}

    /** Some letters in order of {@link DeadLetter#id()}, and what to ask for the next with, unless they were the last. */
    public record Page(List<DeadLetter> letters, Optional<String> next) {}

    /** {@code latest} is of the first thousand or so. */
    public record Summary(long count, Optional<DeadLetter> latest) {
        public static final Summary NONE = new Summary(0, Optional.empty());
    }

    /** Takes some letters, and says whether to go on. */
    public interface Visitor {
        boolean visit(List<DeadLetter> letters) throws IOException;
    }

    /** Replaces any earlier letter of the event, so that its age starts again. Returns whether there was none. */
    public boolean add(DeadLetter letter, DeadLetter.Content content) throws IOException {
        String name = prefix + letter.id();
        byte[] body = Records.toBytes(content);
        boolean isNew = true;
        // No checkpoint passes the event before this returns, so nothing is lost if we die between the two writes.
        while (store.create(name, Records.metadata(letter), body).isEmpty()) {
            Optional<Entry> earlier = store.get(name);
            if (earlier.isPresent() && earlier.get().metadata().equals(Records.metadata(letter))) {
                break;
            }
            isNew &= earlier.isEmpty() || !store.delete(name, earlier.get().version());
        }
        return isNew;
    }

    /** {@code cursor} is empty for the first page. */
    public Page page(DeadLetter.Filter filter, String cursor) throws IOException {
        Store.Page page = store.page(prefix, cursor, PAGE);
        return new Page(matching(filter, page.entries()), page.next());
    }

    /** Goes through them a page at a time. With more than one page, they are in order only within each. */
    public void forEachPage(DeadLetter.Filter filter, Visitor visitor) throws IOException {
        store.scan(prefix, PAGE, entries -> visitor.visit(matching(filter, entries)));
    }

    /** All that match, for those who know that they are few. */
    public List<DeadLetter> list(DeadLetter.Filter filter) throws IOException {
        List<DeadLetter> all = new ArrayList<>();
        forEachPage(filter, page -> {
            all.addAll(page);
            return true;
        });
        return all;
    }

    /** All of them if there are no more than {@code most}, and otherwise any that many. */
    public List<DeadLetter> sample(int most) throws IOException {
        return matching(DeadLetter.Filter.ALL, some(most));
    }

    public boolean isEmpty() throws IOException {
        return some(1).isEmpty();
    }

    /** Beyond {@link #COUNTED_EXACTLY} it may be somewhat low. */
    public long count() throws IOException {
        return countGiven(some(COUNTED_EXACTLY + 1).size());
    }

    public Summary summary() throws IOException {
        List<DeadLetter> some = sample(COUNTED_EXACTLY + 1);
        return new Summary(countGiven(some.size()), some.stream().max(Comparator.comparingLong(DeadLetter::failedAt)));
    }

    /** It changes about a second after letters have come or gone, and costs far less than a listing. */
    public String version() throws IOException {
        return store.get(tally).map(Entry::version).orElse("");
    }

    /** Whoever adds or removes letters must say so here, sooner or later. */
    public void countChanged(long by) throws IOException {
        if (by != 0) {
            Records.change(
                    store,
                    tally,
                    Tally.class,
                    earlier -> new Tally(Math.max(0, earlier.map(Tally::count).orElse(0L) + by)));
        }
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

    /** Returns how many were removed. */
    public long purge(DeadLetter.Filter filter) throws IOException {
        AtomicLong removed = new AtomicLong();
        Executor threads = Parallel.pool("millrace-purge", 16);
        forEachPage(filter, letters -> {
            long gone = Parallel.all(
                            letters.stream()
                                    .<Callable<Boolean>>map(
                                            letter -> () -> store.delete(prefix + letter.id(), Entry.ANY_VERSION))
                                    .toList(),
                            threads)
                    .stream()
                    .filter(deleted -> deleted)
                    .count();
            countChanged(-gone);
            removed.addAndGet(gone);
            return true;
        });
        return removed.get();
    }

    /** On the version that is there now, so that a request that is held up cannot remove a later letter of the event. */
    public boolean remove(String id) throws IOException {
        Optional<Entry> letter = store.get(prefix + id);
        return letter.isPresent()
                && store.delete(letter.get().name(), letter.get().version());
    }

    /** Removes the letters that were last written before a time on the store's clock, and returns how many. */
    public long removeOlderThan(Instant storeTime) throws IOException {
        AtomicLong removed = new AtomicLong();
        store.scan(prefix, PAGE, entries -> {
            long gone = 0;
            for (Entry entry : entries) {
                gone += entry.modified().isBefore(storeTime) && store.delete(entry.name(), entry.version()) ? 1 : 0;
            }
            countChanged(-gone);
            removed.addAndGet(gone);
            return true;
        });
        return removed.get();
    }

    private long countGiven(int listed) throws IOException {
        return listed <= COUNTED_EXACTLY
                ? listed
                : Math.max(
                        listed,
                        Records.get(store, tally, Tally.class)
                                .map(found -> found.value().count())
                                .orElse(0L));
    }

    private List<Entry> some(int most) throws IOException {
        List<Entry> found = new ArrayList<>();
        store.scan(prefix, most, entries -> {
            found.addAll(entries);
            return found.size() < most;
        });
        return found.subList(0, Math.min(most, found.size()));
    }

    private List<DeadLetter> matching(DeadLetter.Filter filter, List<Entry> entries) throws IOException {
        List<DeadLetter> letters = new ArrayList<>();
        for (Entry entry : entries) {
            DeadLetter letter = Records.read(entry, DeadLetter.class);
            if (filter.matchesPlace(letter) && (filter.isIn(letter.error()) || filter.isIn(outerCauses(letter)))) {
                letters.add(letter);
            }
        }
        return letters;
    }

    private String outerCauses(DeadLetter letter) throws IOException {
        return letter.causes() != null
                ? letter.causes()
                : content(letter).stream()
                        .flatMap(content -> content.trace().lines())
                        .filter(line -> !line.startsWith("\tat "))
                        .collect(joining("\n"));
    }
}
