package io.millrace.nexmark.model;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.testing.internal.Meter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/** The members of each event that the queries use, and what they keep. Every answer is a key and a text, and a key's last text counts. */
public final class Model {
    public static final Duration WINDOW = Duration.ofSeconds(10);
    public static final Duration HOP = Duration.ofSeconds(2);
    public static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);

    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final ObjectReader BIDS = JSON.readerFor(Bid.class);
    private static final ObjectReader PERSONS = JSON.readerFor(Person.class);
    private static final ObjectReader AUCTIONS = JSON.readerFor(Auction.class);

    public record Bid(long auction, long bidder, long price) {}

    public record Person(long id, String name) {}

    public record Auction(long id, long seller) {}

    /** How many bids an auction had in the window that begins at {@code start}. */
    public record Count(long start, long auction, long bids) {
        public Count hotter(Count other) {
            return other.bids > bids || (other.bids == bids && other.auction < auction) ? other : this;
        }

        public String answer() {
            return auction + " " + bids;
        }
    }

    /** One auction's bids, with how many were under 10,000, under a million, and higher. */
    public record Stats(long low, long middle, long high, long min, long max, long sum) {
        public static final Stats NONE = new Stats(0, 0, 0, Long.MAX_VALUE, 0, 0);

        public Stats plus(long price) {
            return new Stats(
                    low + (price < 10_000 ? 1 : 0),
                    middle + (price >= 10_000 && price < 1_000_000 ? 1 : 0),
                    high + (price >= 1_000_000 ? 1 : 0),
                    Math.min(min, price),
                    Math.max(max, price),
                    sum + price);
        }

        public String answer() {
            long bids = low + middle + high;
            return bids + " " + low + " " + middle + " " + high + " " + min + " " + max + " " + sum / bids + " " + sum;
        }
    }

    /** Apart, so that only a process that counts prints. */
    private static final class Events {
        static final Meter METER = new Meter();
    }

    private Model() {}

    /** A side has read one more event. */
    public static void count() {
        Events.METER.count(1);
    }

    public static Bid bid(byte[] json) {
        return (Bid) read(BIDS, json);
    }

    public static Person person(byte[] json) {
        return (Person) read(PERSONS, json);
    }

    public static Auction auction(byte[] json) {
        return (Auction) read(AUCTIONS, json);
    }

    private static Object read(ObjectReader reader, byte[] json) {
        count();
        try {
            return reader.readValue(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
