package io.millrace.nexmark.millrace;

import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Hopping;
import io.millrace.api.Keep;
import io.millrace.api.OnClose;
import io.millrace.api.OnTimer;
import io.millrace.api.OutputEvent;
import io.millrace.api.Session;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.Timer;
import io.millrace.api.Timers;
import io.millrace.api.Tumbling;
import io.millrace.api.Window;
import io.millrace.nexmark.model.Model;
import io.millrace.nexmark.model.Model.Auction;
import io.millrace.nexmark.model.Model.Bid;
import io.millrace.nexmark.model.Model.Count;
import io.millrace.nexmark.model.Model.Person;
import io.millrace.nexmark.model.Model.Stats;
import java.util.Optional;

/** All go by the enqueued time, as the rivals go by their records' timestamps. */
final class Queries {
    private Queries() {}

    /** Query 5, first stage: each auction's bids in the last 10 s, every 2 s. */
    @Stateful
    static class BidCounts {
        private static final long LAST_HOP = Model.WINDOW.minus(Model.HOP).toMillis();

        @EventHubTrigger("bids")
        @Hopping(size = "10s", every = "2s")
        void add(Event<Bid> bid, Window window, State<Long> bids) {
            bids.set(bids.orElse(0L) + 1);
            // The meter counts each bid once, in its oldest window.
            if (bid.enqueuedTime().toEpochMilli() - window.start().toEpochMilli() >= LAST_HOP) {
                Model.count();
            }
        }

        @OnClose
        @EventHubOutput("counts")
        OutputEvent<Count> close(Window window, State<Long> bids) {
            long start = window.start().toEpochMilli();
            return OutputEvent.of(new Count(start, Long.parseLong(window.key()), bids.orElse(0L)))
                    .withKey(Long.toString(start));
        }
    }

    /** Query 5, second stage: the auction with the most. */
    @Stateful
    static class HotItems {
        @EventHubTrigger("counts")
        @Tumbling("2s")
        void add(Count count, State<Count> hottest) {
            hottest.set(hottest.orElse(count).hotter(count));
        }

        @OnClose
        @EventHubOutput("answers")
        String close(State<Count> hottest) {
            return hottest.get().orElseThrow().answer();
        }
    }

    /** Query 8: those who have opened an auction in the 10 s in which they joined. */
    @Stateful
    static class NewSellers {
        @EventHubTrigger("persons")
        @Tumbling("10s")
        void joined(Person person, State<String> name) {
            Model.count();
            name.set(person.name());
        }

        @EventHubTrigger("auctions")
        @Tumbling("10s")
        void opened(Auction auction, State<Boolean> sells) {
            Model.count();
            sells.set(true);
        }

        @OnClose
        @EventHubOutput("answers")
        Optional<OutputEvent<String>> close(Window window, State<String> name, State<Boolean> sells) {
            return name.get()
                    .filter(unused -> sells.orElse(false))
                    .map(found -> OutputEvent.of(found)
                            .withKey(window.key() + "/" + window.start().toEpochMilli()));
        }
    }

    /** Query 11: each bidder's bids in each session. */
    @Stateful
    static class Sessions {
        @EventHubTrigger("bids")
        @Session(gap = "10s")
        void add(Bid bid, State<Long> bids) {
            Model.count();
            bids.set(bids.orElse(0L) + 1);
        }

        @OnClose
        @EventHubOutput("answers")
        OutputEvent<String> close(Window window, State<Long> bids) {
            return OutputEvent.of(bids.orElse(0L).toString())
                    .withKey(window.key() + "/" + window.start().toEpochMilli());
        }
    }

    /** Query 17: each auction's running figures for the day. As the rivals do, it sends a key's latest about once a second. */
    @Stateful
    static class AuctionStats {
        @EventHubTrigger("bids")
        void add(Bid bid, @Keep(ttl = "1d") State<Stats> stats, State<Boolean> planned, Timers timers) {
            Model.count();
            stats.set(stats.orElse(Stats.NONE).plus(bid.price()));
            if (!planned.orElse(false)) {
                planned.set(true);
                timers.set("send", Model.COMMIT_INTERVAL);
            }
        }

        @OnTimer("send")
        @EventHubOutput("answers")
        String send(Timer timer, State<Stats> stats, State<Boolean> planned) {
            planned.clear();
            return stats.orElse(Stats.NONE).answer();
        }
    }
}
