package io.millrace.azure.internal.http;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Failures;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One request, from its headers to its reply. It belongs to the server's thread. */
final class Exchange {
    /** As Azure's load balancer has it. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(230);
    /** Closing a connection while its client still sends would throw away the reply that says why. */
    private static final Duration BEFORE_CLOSING = Duration.ofSeconds(2);

    private static final int BYTES_FOR_A_SECOND = 8 << 10;
    /** What a request costs besides its body. */
    private static final int OVERHEAD = 8 << 10;

    private static final Pattern OURS_TO_SET = Pattern.compile("(?i)content-length|transfer-encoding|connection");

    /** What all exchanges share. {@code room} has a permit for each byte that requests may still hold. */
    record Limits(int bodySize, Duration requestTime, Semaphore room) {}

    private final HttpServerRequest request;
    private final Context thread;
    private final Limits limits;
    private final CompletableFuture<Void> sent = new CompletableFuture<>();
    private final long began = System.nanoTime();
    private Buffer body = Buffer.buffer(0);
    private int held;
    private long timer = -1;
    private boolean called;
    private boolean answered;

    Exchange(HttpServerRequest request, Context thread, Limits limits) {
        this.request = request;
        this.thread = thread;
        this.limits = limits;
    }

    /** The result completes once the reply has gone, or never can. */
    CompletableFuture<Void> serve(List<HttpSource> functions) {
        request.response().closeHandler(closed -> end());
        request.exceptionHandler(broken -> {
            refuse(400, "The request's body is malformed.");
            // Vert.x is about to close the connection, and would drop the reply.
            ((ConnectionBase) request.connection()).channel().flush();
        });
        try {
            List<String> path = Stream.of(String.valueOf(request.path()).split("/"))
                    .filter(segment -> !segment.isEmpty())
                    .map(segment -> QueryStringDecoder.decodeComponent(segment.replace("+", "%2B")))
                    .toList();
            for (HttpSource function : functions) {
                Optional<Map<String, String>> route =
                        function.takes(request.method().name()) ? function.route.match(path) : Optional.empty();
                if (route.isPresent()) {
                    admit(function, head(route.get()));
                    return sent;
                }
            }
            refuse(404, "No function has this route and method.");
        } catch (IllegalArgumentException malformed) {
            refuse(400, "The request's address is malformed.");
        }
        return sent;
    }

    private HttpEvent.Head head(Map<String, String> route) {
        if (request.authority() == null || !request.uri().startsWith("/")) {
            throw new IllegalArgumentException();
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.headers()
                .forEach((name, value) ->
                        headers.merge(name.toLowerCase(Locale.ROOT), value, (one, other) -> one + "," + other));
        Map<String, String> query = new LinkedHashMap<>();
        request.params(true).forEach((name, value) -> query.merge(name, value, (one, other) -> one + "," + other));
        return new HttpEvent.Head(
                request.method().name(), "http://" + request.authority(), request.uri(), headers, query, route);
    }

    private void admit(HttpSource function, HttpEvent.Head head) {
        if (!function.admits(
                head.headers().getOrDefault("x-functions-key", head.query().get("code")))) {
            refuse(401, "This function needs a key, in the header x-functions-key or the parameter code.");
        } else if (Long.parseLong(head.headers().getOrDefault("content-length", "0")) > limits.bodySize()) {
            refuseAsTooLarge();
        } else if (hold(OVERHEAD)) {
            if ("100-continue".equalsIgnoreCase(head.headers().get("expect"))) {
                request.response().writeContinue();
            }
            request.handler(this::received).endHandler(end -> call(function, head));
            watchTheBody();
        }
    }

    private void received(Buffer more) {
        if (!answered && more.length() > limits.bodySize() - body.length()) {
            refuseAsTooLarge();
        } else if (!answered && hold(more.length())) {
            body.appendBuffer(more);
        }
    }

    private void watchTheBody() {
        Duration left = limits.requestTime()
                .plusSeconds(body.length() / BYTES_FOR_A_SECOND)
                .minusNanos(System.nanoTime() - began);
        if (left.toMillis() > 0) {
            after(left, this::watchTheBody);
        } else {
            refuse(408, "The request's body came too slowly.");
        }
    }

    private void call(HttpSource function, HttpEvent.Head head) {
        if (answered) {
            return;
        }
        called = true;
        HttpEvent event = new HttpEvent(head, body.getBytes());
        body = Buffer.buffer(0);
        after(
                LONGEST_CALL,
                () -> send(Reply.of(504, "The function has not answered in time, and may still be running."), false));
        function.call(event, sent)
                .thenAccept(reply -> thread.runOnContext(unused -> {
                    release();
                    send(reply, function.isStopping());
                }));
    }

    private boolean hold(int bytes) {
        boolean fits = limits.room().tryAcquire(bytes);
        if (fits) {
            held += bytes;
        } else {
            refuse(429, "This instance has as many requests in hand as its memory allows.");
        }
        return fits;
    }

    private void release() {
        limits.room().release(held);
        held = 0;
    }

    private void refuseAsTooLarge() {
        refuse(413, "The request's body is over the limit of " + limits.bodySize() + " bytes.");
    }

    private void refuse(int status, String sentence) {
        boolean hasBody = request.getHeader("Transfer-Encoding") != null
                || !requireNonNullElse(request.getHeader("Content-Length"), "0").equals("0");
        send(Reply.of(status, sentence), hasBody);
    }

    private void send(Reply reply, boolean thenClose) {
        if (answered) {
            return;
        }
        HttpServerResponse response = request.response();
        try {
            response.headers().clear();
            reply.headers().forEach((name, value) -> {
                if (!OURS_TO_SET.matcher(name).matches()) {
                    response.putHeader(name, value);
                }
            });
            response.setStatusCode(reply.status());
        } catch (RuntimeException badHeader) {
            System.getLogger("io.millrace.function")
                    .log(Level.WARNING, "A response cannot be sent. " + Failures.describe(badHeader));
            send(Reply.of(500, "The function's response has a header that cannot be sent."), thenClose);
            return;
        }
        answered = true;
        if (thenClose) {
            response.putHeader("Connection", "close");
            thread.owner()
                    .setTimer(
                            BEFORE_CLOSING.toMillis(),
                            unused -> request.connection().close());
        }
        response.end(Buffer.buffer(reply.body())).onComplete(unused -> end());
    }

    /** A call goes on if its client leaves, and holds its body until it ends. */
    private void end() {
        answered = true;
        thread.owner().cancelTimer(timer);
        if (!called) {
            release();
        }
        sent.complete(null);
    }

    private void after(Duration time, Runnable action) {
        thread.owner().cancelTimer(timer);
        timer = thread.owner().setTimer(time.toMillis(), unused -> action.run());
    }
}
