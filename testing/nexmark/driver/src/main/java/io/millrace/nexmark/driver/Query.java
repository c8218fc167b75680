package io.millrace.nexmark.driver;

import static java.util.Objects.requireNonNull;

import io.millrace.nexmark.model.Model;
import io.millrace.nexmark.model.Model.Count;
import io.millrace.nexmark.model.Model.Stats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A query, with a plain calculation of its answers. */
enum Query {
    Q5("hot items", "bid-counts", "hot-items"),
    Q8("new sellers", "new-sellers"),
    Q11("sessions", "sessions"),
    Q17("auction statistics", "auction-stats");

    /** A key's last text, and the time of the last event that can change it. */
    record Answer(String text, long settledAt) {}

    private static final long WINDOW = Model.WINDOW.toMillis();

    final String title;
    final List<String> functions;

    Query(String title, String... functions) {
        this.title = title;
        this.functions = List.of(functions);
    }

    List<String> topics() {
        return this == Q8 ? List.of("persons", "auctions") : List.of("bids");
    }

    /** The events come in order of time. */
    Map<String, Answer> answers(List<Events.Fact> events) {
        return switch (this) {
            case Q5 -> hotItems(events);
            case Q8 -> newSellers(events);
            case Q11 -> sessions(events);
            case Q17 -> auctionStats(events);
        };
    }

    private static Map<String, Answer> hotItems(List<Events.Fact> bids) {
        long hop = Model.HOP.toMillis();
        Map<Long, Map<Long, Long>> byStart = new HashMap<>();
        for (Events.Fact bid : bids) {
            for (long start = bid.time() / hop * hop; start + WINDOW > bid.time(); start -= hop) {
                byStart.computeIfAbsent(start, unused -> new HashMap<>()).merge(bid.key(), 1L, Long::sum);
            }
        }
        Map<String, Answer> answers = new HashMap<>();
        byStart.forEach((start, counts) -> answers.put(
                start.toString(),
                new Answer(
                        counts.entrySet().stream()
                                .map(count -> new Count(start, count.getKey(), count.getValue()))
                                .reduce(Count::hotter)
                                .orElseThrow()
                                .answer(),
                        start + WINDOW)));
        return answers;
    }

    private static Map<String, Answer> newSellers(List<Events.Fact> events) {
        Function<Events.Fact, String> place = event -> event.key() + "/" + event.time() / WINDOW * WINDOW;
        Set<String> selling = events.stream()
                .filter(event -> event.name().isEmpty())
                .map(place)
                .collect(Collectors.toSet());
        return events.stream()
                .filter(event -> !event.name().isEmpty() && selling.contains(place.apply(event)))
                .collect(Collectors.toMap(place, person -> new Answer(person.name(), person.time() + WINDOW)));
    }

    private static Map<String, Answer> sessions(List<Events.Fact> bids) {
        record Open(long start, long last, long bids) {}
        Map<Long, Open> open = new HashMap<>();
        Map<String, Answer> answers = new HashMap<>();
        BiConsumer<Long, Open> close = (bidder, session) -> answers.put(
                bidder + "/" + session.start(), new Answer(Long.toString(session.bids()), session.last() + WINDOW));
        for (Events.Fact bid : bids) {
            Open session = open.get(bid.key());
            if (session != null && bid.time() >= session.last() + WINDOW) {
                close.accept(bid.key(), session);
                session = null;
            }
            open.put(
                    bid.key(),
                    session == null
                            ? new Open(bid.time(), bid.time(), 1)
                            : new Open(session.start(), bid.time(), session.bids() + 1));
        }
        open.forEach(close);
        return answers;
    }

    private static Map<String, Answer> auctionStats(List<Events.Fact> bids) {
        Map<Long, Stats> stats = new HashMap<>();
        Map<Long, Long> last = new HashMap<>();
        for (Events.Fact bid : bids) {
            stats.put(bid.key(), stats.getOrDefault(bid.key(), Stats.NONE).plus(bid.price()));
            last.put(bid.key(), bid.time());
        }
        return stats.entrySet().stream()
                .collect(Collectors.toMap(
                        auction -> auction.getKey().toString(),
                        auction ->
                                new Answer(auction.getValue().answer(), requireNonNull(last.get(auction.getKey())))));
    }
}
