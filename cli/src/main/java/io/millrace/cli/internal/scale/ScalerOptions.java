package io.millrace.cli.internal.scale;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Times;
import io.millrace.common.internal.Failures;
import io.millrace.console.internal.ConsolePages;
import io.millrace.console.internal.Listening;
import io.millrace.scaler.internal.Scaler;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.scaler.internal.view.ScalerPages;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What {@code run} and {@code scaler} share. An option wins over its variable. */
final class ScalerOptions {
    @Option(names = "--app", paramLabel = "NAME", description = "Needed only if the store holds several apps.")
    String app = "";

    @Option(
            names = "--min",
            paramLabel = "N",
            description =
                    "The fewest instances (default: MILLRACE_SCALE_MIN, or 0; but 1 for an app with scheduled methods or HTTP routes).")
    @Nullable
    Integer min;

    @Option(
            names = "--max",
            paramLabel = "N",
            description = "The most instances (default: MILLRACE_SCALE_MAX, or the partition count).")
    @Nullable
    Integer max;

    @Option(
            names = "--catch-up-time",
            paramLabel = "DURATION",
            description = "How soon a backlog should be gone (default: MILLRACE_SCALE_CATCH_UP_TIME, or 30s).")
    @Nullable
    Duration catchUpTime;

    @Option(
            names = "--idle-time",
            paramLabel = "DURATION",
            description =
                    "How long the last instance outlives the last event (default: MILLRACE_SCALE_IDLE_TIME, or 15s).")
    @Nullable
    Duration idleTime;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "For the console, /metrics and /instances; 0 takes a free one (default: ${DEFAULT-VALUE}).")
    int port = 8470;

    @Option(
            names = "--address",
            paramLabel = "IP",
            description = "What to listen on; 0.0.0.0 in a pod (default: ${DEFAULT-VALUE}).")
    String address = "127.0.0.1";

    /** Whether the console may act, for those who have its token. */
    private final boolean operated;

    ScalerOptions(boolean operated) {
        this.operated = operated;
    }

    /** Makes a scaler, and serves its pages until the session ends. */
    Scaler open(Session session, Target target, Leadership leadership, Consumer<String> log) throws IOException {
        Scaler scaler = new Scaler(
                session.reader(session.appName(app)),
                target,
                leadership,
                bounds(session),
                line -> log.accept(Failures.oneLine(line)));
        ConsolePages console = new ConsolePages(scaler.observer(), operated ? Optional.of(session) : Optional.empty());
        int listening =
                Listening.serve(session.loop().vertx(), address, port, new ScalerPages(scaler::snapshot, console));
        session.terminal().out().println("The console is at " + console.address(address, listening));
        return scaler;
    }

    private Bounds bounds(Session session) {
        return new Bounds(
                setting(min, session, "MIN", Integer::valueOf)
                        .map(OptionalInt::of)
                        .orElse(Bounds.DEFAULTS.min()),
                setting(max, session, "MAX", Integer::valueOf).orElse(Bounds.DEFAULTS.max()),
                setting(catchUpTime, session, "CATCH_UP_TIME", Times::duration).orElse(Bounds.DEFAULTS.catchUpTime()),
                setting(idleTime, session, "IDLE_TIME", Times::duration).orElse(Bounds.DEFAULTS.idleTime()));
    }

    private static <T> Optional<T> setting(
            @Nullable T option, Session session, String name, Function<String, T> parse) {
        String variable = "MILLRACE_SCALE_" + name;
        try {
            return Optional.ofNullable(option)
                    .or(() ->
                            session.settings().get(variable).map(String::strip).map(parse));
        } catch (NumberFormatException | CommandLine.TypeConversionException malformed) {
            throw new IllegalArgumentException(
                    variable + " must be " + (name.endsWith("TIME") ? "a duration such as 30s." : "a whole number."),
                    malformed);
        }
    }
}
