package io.millrace.azure.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.Requests;
import io.millrace.spi.Binding;
import io.millrace.spi.Inlet;
import java.lang.System.Logger.Level;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP function. Its calls come from the server's thread.
 */
final class HttpSource implements Requests {
    /** For a request that comes while its function is still starting. */
    private static final Duration START_PATIENCE = Duration.ofSeconds(30);

    final Route route;
    private final String function;
    private final List<String> methods;
    private final Optional<List<String>> keys;
    private final Consumer<Environment> listen;
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Caller> caller = new CompletableFuture<>();
    private volatile boolean stopping;
    private boolean stopped;

    /** No {@code methods} means all. {@code keys} is absent if the function needs none. */
    HttpSource(
            String function,
            Route route,
            List<String> methods,
            Optional<List<String>> keys,
            Consumer<Environment> listen) {
        this.function = function;
        this.route = route;
        this.methods = methods;
        this.keys = keys;
        this.listen = listen;
    }

    @Override
    public Group group() {
        return new Group(HttpFunctions.KIND, function, function);
    }

    @Override
    public Optional<Binding> description() {
        return Optional.of(new Binding(HttpFunctions.KIND, Map.of("value", toString())));
    }

    @Override
    public Optional<String> keepsRunning() {
        return Optional.of("the app has HTTP functions");
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    @Override
    public synchronized void start(Caller given) {
        stopping = false;
        stopped = false;
        if (!caller.complete(given)) {
            caller = completedFuture(given);
        }
        if (keys.filter(List::isEmpty).isPresent()) {
            System.getLogger("io.millrace.function")
                    .log(
                            Level.WARNING,
                            function
                                    + " needs a key, and none is set, so it answers 401. Set MILLRACE_HTTP_KEY, or for the level ADMIN, MILLRACE_HTTP_ADMIN_KEY.");
        }
        listen.accept(given.environment());
    }

    /** Requests keep coming until the load balancer knows, so it serves on until a moment when it has none. */
    @Override
    public synchronized CompletableFuture<?> stop() {
        stopping = true;
        unanswered.removeIf(CompletableFuture::isDone);
        stopped = unanswered.isEmpty();
        return stopped
                ? completedFuture(true)
                : CompletableFuture.allOf(unanswered.toArray(CompletableFuture<?>[]::new))
                        .handle((done, failure) -> true)
                        .thenCompose(unused -> stop());
    }

    @Override
    public String toString() {
        return (String.join(",", methods) + " " + route).strip();
    }

    boolean takes(String method) {
        return methods.isEmpty() || methods.contains(method);
    }

    boolean admits(@Nullable String key) {
        return keys.map(valid -> key != null
                        && valid.stream()
                                .anyMatch(each -> MessageDigest.isEqual(key.getBytes(UTF_8), each.getBytes(UTF_8))))
                .orElse(true);
    }

    boolean isStopping() {
        return stopping;
    }

    /** The instance does not stop before {@code sent} is done. */
    @SuppressWarnings("UndefinedEquals")
    CompletableFuture<Reply> call(HttpEvent request, CompletableFuture<?> sent) {
        synchronized (this) {
            if (stopped) {
                return completedFuture(failed(new NotStarted()));
            }
            unanswered.add(sent);
        }
        sent.whenComplete((done, failure) -> unanswered.remove(sent));
        CompletableFuture<Caller> started =
                caller.isDone() ? caller : caller.copy().orTimeout(START_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        return started.exceptionallyCompose(late -> failedFuture(new NotStarted()))
                .thenCompose(host -> host.call(request))
                .handle((reply, failure) -> failure == null
                        ? reply.map(Reply.class::cast).orElse(Reply.NO_CONTENT)
                        : failed(Failures.unwrap(failure)));
    }

    private static Reply failed(Throwable failure) {
        return switch (failure) {
            case BadRequest bad -> Reply.of(400, Failures.message(bad));
            case NotStarted unused -> Reply.of(503, "The function is starting, paused or stopping.");
            case Inlet.Unavailable unused -> Reply.of(503, "One of the function's inputs cannot be read for now.");
            default -> Reply.of(500, "The function failed. Its log says why.");
        };
    }
}
