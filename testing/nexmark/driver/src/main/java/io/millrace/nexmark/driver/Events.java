package io.millrace.nexmark.driver;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.beam.sdk.nexmark.NexmarkConfiguration;
import org.apache.beam.sdk.nexmark.model.Auction;
import org.apache.beam.sdk.nexmark.model.Bid;
import org.apache.beam.sdk.nexmark.model.Person;
import org.apache.beam.sdk.nexmark.sources.generator.GeneratorConfig;
import org.apache.beam.sdk.nexmark.sources.generator.model.AuctionGenerator;
import org.apache.beam.sdk.nexmark.sources.generator.model.BidGenerator;
import org.apache.beam.sdk.nexmark.sources.generator.model.PersonGenerator;
import org.joda.time.DateTime;

/** The events that one query reads, from Apache Beam's Nexmark generator at its default rate of 10,000 a second. */
final class Events {
    private static final int EACH_MILLISECOND = 10;
    private static final int ROUND = 50;
    private static final int AUCTIONS = 3;
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule().addSerializer(org.joda.time.Instant.class, ToStringSerializer.instance));

    /** What the answers are calculated from. {@code name} is empty unless it is a person's. */
    record Fact(long time, long key, long price, String name) {}

    interface Target {
        void add(String topic, String key, long time, byte[] json) throws IOException;
    }

    private Events() {}

    /** The last one is dated a little while ago. */
    static List<Fact> make(Query query, int count, Target target) throws IOException {
        long span = (long) count * ROUND / (query == Query.Q8 ? 1 + AUCTIONS : ROUND - 1 - AUCTIONS) / EACH_MILLISECOND;
        long begin = Instant.now()
                        .truncatedTo(ChronoUnit.MINUTES)
                        .minus(Duration.ofMinutes(2))
                        .toEpochMilli()
                - span / 60_000 * 60_000
                - 60_000;
        GeneratorConfig config = new GeneratorConfig(NexmarkConfiguration.DEFAULT, begin, 0, 0, 0);
        Random random = new Random(1);
        List<Fact> facts = new ArrayList<>(count);
        for (long id = 0; facts.size() < count; id++) {
            long time = begin + id / EACH_MILLISECOND;
            boolean isBid = id % ROUND > AUCTIONS;
            if (isBid && query != Query.Q8) {
                Bid bid = BidGenerator.nextBid(id, random, time, config);
                add(
                        facts,
                        target,
                        "bids",
                        new Fact(time, query == Query.Q11 ? bid.bidder : bid.auction, bid.price, ""),
                        bid);
            } else if (!isBid && query == Query.Q8 && id % ROUND == 0) {
                Person person = PersonGenerator.nextPerson(id, random, new DateTime(time), config);
                add(facts, target, "persons", new Fact(time, person.id, 0, person.name), person);
            } else if (!isBid && query == Query.Q8) {
                Auction auction = AuctionGenerator.nextAuction(id, id, random, time, config);
                add(facts, target, "auctions", new Fact(time, auction.seller, 0, ""), auction);
            }
        }
        return facts;
    }

    private static void add(List<Fact> facts, Target target, String topic, Fact fact, Object event) throws IOException {
        facts.add(fact);
        target.add(topic, Long.toString(fact.key()), fact.time(), JSON.writeValueAsBytes(event));
    }
}
