package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.LaneOwner;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.lane.LaneStart;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.trigger.Requests;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Makes one call for each request of a trigger. */
final class RequestRunner implements TriggerRunner, Requests.Caller {
    /** With the lease's 7 s, this is still short of the 10 s after which another host may take over. */
    private static final Duration WITHOUT_A_LEASE = Duration.ofSeconds(2);

    private final HostContext host;
    private final Requests source;
    private final Dispatcher dispatcher;
    private volatile LaneRunner lane;
    private volatile boolean paused;
    private boolean leaving;

    RequestRunner(HostContext host, Requests source, Dispatcher dispatcher) {
        this.host = host;
        this.source = source;
        this.dispatcher = dispatcher;
        this.lane = open();
        source.start(this);
        if (source.isExclusive()) {
            watchLease();
        }
    }

    @Override
    public CompletableFuture<Optional<Object>> call(Incoming event) {
        return paused ? failedFuture(new NotStarted()) : lane.callOnce(event);
    }

    @Override
    public Environment environment() {
        return host.env();
    }

    @Override
    public AppRecords app() {
        return host.app();
    }

    @Override
    public String leasedAs() {
        return host.lease().held() && !paused ? host.lease().id() : "";
    }

    @Override
    public boolean isIdle() {
        return dispatcher.idle();
    }

    @Override
    public void pause(boolean now) {
        paused = now;
    }

    @Override
    public void expelled() {
        if (source.isExclusive() && !leaving) {
            dispatcher.close(lane);
            lane = open();
        }
    }

    @Override
    public CompletableFuture<?> leave(Duration patience) {
        leaving = true;
        CompletableFuture<?> stopped = source.stop();
        return CompletableFuture.anyOf(stopped, host.env().loop().after(host.drainTime()))
                .thenComposeAsync(
                        unused -> {
                            dispatcher.close(lane);
                            return stopped;
                        },
                        host.env().loop());
    }

    @Override
    public void abandon() {
        leaving = true;
        source.stop();
        dispatcher.close(lane);
    }

    @Override
    public Optional<Problem> problem() {
        return lane.problem();
    }

    private LaneRunner open() {
        return dispatcher.open("", LaneStart.after(-1), LaneOwner.NONE);
    }

    /** A host that cannot reach the store would never hear that it was expelled, so it interrupts its call before it can have been. */
    private void watchLease() {
        Loop loop = host.env().loop();
        Duration left = WITHOUT_A_LEASE.minus(loop.since(host.lease().until()));
        if (!left.isPositive()) {
            expelled();
        }
        if (!leaving) {
            loop.schedule(left.isPositive() ? left : WITHOUT_A_LEASE, this::watchLease);
        }
    }
}
