package io.millrace.functions.internal;

import io.millrace.common.internal.Backoff;
import io.millrace.engine.internal.call.Filter;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.functions.internal.FunctionsConfig.Retry;
import io.millrace.functions.internal.FunctionsConfig.Tuning;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.spi.Inlet;
import io.millrace.state.internal.keys.Arrival;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Checks one function's settings, and puts them in the engine's terms. */
record Policies(FunctionDescription function, Tuning tuning, ClassLoader appLoader) {
    private static final int MAX_BATCH_SIZE = 10_000;
    private static final int MAX_BYTES = 1 << 30;
    private static final Duration MAX_DURATION = Duration.ofDays(3650);

    FunctionPolicy policy(BodyFormat format) {
        double rateLimit = tuning.rateLimit().orElse(0.0);
        require(
                tuning.rateLimit().isEmpty() || rateLimit >= 0.001,
                "rate-limit",
                "at least 0.001 events a second, or left out for no limit");
        require(tuning.maxConcurrency() >= 1, "max-concurrency", "at least 1");
        tuning.deadLetterRetention().ifPresent(retention -> positive("dead-letter-retention", retention));
        tuning.grace().filter(grace -> !grace.isZero()).ifPresent(grace -> positive("grace", grace));
        positive("remember-windows", tuning.rememberWindows());
        require(
                tuning.resume() || !function.exactlyOnce(),
                "resume",
                "true for a function whose events take effect once");
        return new FunctionPolicy(
                function.name(),
                function.ordering(),
                KeyExpression.parse(function.key()).orElseThrow().reader(format, gzip()),
                batching(),
                tuning.maxConcurrency(),
                rateLimit,
                positive("timeout", tuning.timeout()),
                retry(tuning.retry()),
                function.trigger().attributes().containsKey(FunctionDescription.READS_ITS_OUTPUTS),
                filter(format));
    }

    private Filter filter(BodyFormat format) {
        List<FunctionDescription> methods = function.routes().isEmpty() ? function.triggered() : function.routes();
        List<Condition> conditions = methods.stream()
                .flatMap(method -> Condition.of(method).stream())
                .toList();
        List<Predicate<Incoming>> tests = methods.stream()
                .map(method -> Condition.of(method)
                        .map(condition -> condition.test(format, gzip()))
                        .orElse(Filter.ANY))
                .toList();
        Predicate<Incoming> wanted = conditions.isEmpty()
                ? Filter.ANY
                : function.triggered().size() > 1
                        ? event -> tests.get(((Arrival) event).from().index()).test(event)
                        : tests.stream().reduce(Predicate::or).orElseThrow();
        return new Filter(
                wanted,
                conditions.stream().anyMatch(Condition::inBody),
                tuning.maxAge()
                        .map(age -> youngerThan(positive("max-age", age).toMillis()))
                        .orElse(Filter.ANY));
    }

    private static Predicate<Incoming> youngerThan(long millis) {
        return event -> System.currentTimeMillis() - event.enqueuedTime().toEpochMilli() <= millis;
    }

    Gzip gzip() {
        return new Gzip(
                bytes("max-unpacked-size", tuning.maxUnpackedSize().asLongValue()), setting("max-unpacked-size"));
    }

    private Batching batching() {
        FunctionsConfig.Batch batch = tuning.batch();
        require(
                batch.maxSize() >= 1 && batch.maxSize() <= MAX_BATCH_SIZE,
                "batch.max-size",
                "from 1 to " + MAX_BATCH_SIZE);
        Duration maxWait = batch.maxWait().isZero() ? Duration.ZERO : positive("batch.max-wait", batch.maxWait());
        return function.input().batch()
                ? new Batching(
                        batch.maxSize(),
                        bytes("batch.max-bytes", batch.maxBytes().asLongValue()),
                        maxWait)
                : Batching.SINGLE;
    }

    private RetryPolicy retry(Retry retry) {
        String attempts = retry.maxAttempts().strip();
        boolean unlimited = attempts.equalsIgnoreCase("unlimited");
        require(
                unlimited || attempts.matches("[1-9]\\d{0,8}"),
                "retry.max-attempts",
                "a number from 1 up, or 'unlimited'");
        Duration delay = positive("retry.delay", retry.delay());
        List<Class<? extends Throwable>> waitOn = exceptions("retry.wait-on", retry.waitOn());
        waitOn.add(Inlet.Unavailable.class);
        int maxAttempts = unlimited ? RetryPolicy.UNLIMITED : Integer.parseInt(attempts);
        Backoff backoff =
                new Backoff(delay, Collections.max(List.of(delay, positive("retry.max-delay", retry.maxDelay()))));
        Set<RetryPolicy.Chosen> chosen = EnumSet.noneOf(RetryPolicy.Chosen.class);
        if (maxAttempts != RetryPolicy.DEFAULT.maxAttempts() || AppSettings.isSet(setting("retry.max-attempts"))) {
            chosen.add(RetryPolicy.Chosen.ATTEMPTS);
        }
        if (!backoff.equals(RetryPolicy.DEFAULT.backoff())
                || AppSettings.isSet(setting("retry.delay"))
                || AppSettings.isSet(setting("retry.max-delay"))) {
            chosen.add(RetryPolicy.Chosen.DELAYS);
        }
        return new RetryPolicy(maxAttempts, backoff, exceptions("retry.abort-on", retry.abortOn()), waitOn, chosen);
    }

    private List<Class<? extends Throwable>> exceptions(String key, Optional<List<String>> names) {
        List<Class<? extends Throwable>> types = new ArrayList<>();
        for (String name : names.orElse(List.of())) {
            try {
                types.add(Class.forName(name.strip(), false, appLoader).asSubclass(Throwable.class));
            } catch (ClassNotFoundException | ClassCastException notOne) {
                require(
                        false,
                        key,
                        "full names of exception classes, such as java.sql.SQLException or com.acme.Outer$Nested, but '"
                                + name + "' is none");
            }
        }
        return types;
    }

    private int bytes(String key, long size) {
        require(size >= 1 && size <= MAX_BYTES, key, "a size up to 1G, such as 4M");
        return (int) size;
    }

    private Duration positive(String key, Duration duration) {
        require(
                duration.isPositive() && duration.compareTo(MAX_DURATION) <= 0,
                key,
                "a time above zero and within ten years, such as 10s");
        return duration;
    }

    private void require(boolean holds, String key, String expected) {
        if (!holds) {
            throw new ConfigurationException(setting(key) + " must be " + expected + ".", Set.of(setting(key)));
        }
    }

    private String setting(String key) {
        return "millrace.functions." + function.name() + "." + key;
    }
}
