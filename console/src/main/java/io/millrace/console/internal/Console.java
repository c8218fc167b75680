package io.millrace.console.internal;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.console.internal.actions.Connections;
import io.millrace.console.internal.overview.Observer;
import io.millrace.console.internal.overview.Steering;
import io.millrace.host.internal.view.AppReader;
import io.millrace.host.internal.view.AppView;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The console where no scaler feeds it. It reads the app for itself, and listens on loopback until its {@code vertx} ends. */
public final class Console {
    private static final String LOOPBACK = "127.0.0.1";

    private final AppReader reader;
    private final Observer observer = new Observer();
    private final String address;

    /** Port 0 takes a free one. */
    public Console(Vertx vertx, int port, AppReader reader, Connections connections) throws IOException {
        ConsolePages pages = new ConsolePages(observer, Optional.of(connections));
        this.reader = reader;
        this.address = pages.address(LOOPBACK, Listening.serve(vertx, LOOPBACK, port, pages));
    }

    public String address() {
        return address;
    }

    /** Reads the app at this interval, until the thread is interrupted. */
    public void run(Duration interval) throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            Duration now = Duration.ofNanos(System.nanoTime() - start);
            try {
                AppView app = reader.read(now);
                observer.saw(app, Steering.storedIn(app), now, Instant.now());
            } catch (IOException storeDown) {
                observer.cannotSee(Problem.of(Failures.message(storeDown)), Instant.now());
            }
            Thread.sleep(interval);
        }
    }
}
