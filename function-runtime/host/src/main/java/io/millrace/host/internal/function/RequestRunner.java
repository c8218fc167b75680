package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.failedFuture;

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
    private final HostContext host;
    private final Requests source;
    private final Dispatcher dispatcher;
    private final LaneRunner lane;
    private volatile boolean paused;

    RequestRunner(HostContext host, Requests source, Dispatcher dispatcher) {
        this.host = host;
        this.source = source;
        this.dispatcher = dispatcher;
        this.lane = dispatcher.open("", LaneStart.after(-1), LaneOwner.NONE);
        source.start(this);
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
    public void pause(boolean now) {
        paused = now;
    }

    @Override
    public CompletableFuture<?> leave(Duration patience) {
        CompletableFuture<?> stopped = source.stop();
        return CompletableFuture.anyOf(lane.drain(), host.env().loop().after(host.drainTime()))
                .thenCompose(unused -> {
                    dispatcher.close(lane);
                    return stopped;
                });
    }

    @Override
    public void abandon() {
        source.stop();
        dispatcher.close(lane);
    }
}
