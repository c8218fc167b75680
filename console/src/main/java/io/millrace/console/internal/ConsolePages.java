package io.millrace.console.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.console.internal.actions.Actions;
import io.millrace.console.internal.actions.Connections;
import io.millrace.console.internal.overview.Observer;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * Answers the browser: the page's files, the overview, and actions. Actions, and problems that may quote an event, need the token.
 * The page sends it in a header, which another site can neither read nor make the browser add.
 */
public final class ConsolePages implements Handler<HttpServerRequest> {
    public static final String PLAIN = "text/plain; charset=utf-8";

    private static final String JSON_TYPE = "application/json";
    private static final String ACTIONS = "/actions/";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Twice the largest event of the usual tiers. */
    private static final int MAX_REQUEST_BYTES = 2 << 20;

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html; charset=utf-8", "js", "text/javascript", "css", "text/css");
    private static final Map<String, String> OTHER_FILES = Map.of(
            "/", "index.html",
            "/preact.js", "/META-INF/resources/_static/htm/3.1.1/preact/standalone.module.js",
            "/uplot.js", "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.esm.js",
            "/uplot.css", "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.min.css");

    private final Observer observer;
    private final Optional<Actions> actions;
    private final String token;

    /** Without {@code connections} it is read-only, and shows nothing of any event. */
    public ConsolePages(Observer observer, Optional<Connections> connections) {
        byte[] secret = new byte[16];
        new SecureRandom().nextBytes(secret);
        this.observer = observer;
        this.actions = connections.map(reach -> new Actions(reach, observer::view));
        this.token = HexFormat.of().formatHex(secret);
    }

    /** What to open. The token follows a {@code #}, so that no request line or log ever has it. */
    public String address(String host, int port) {
        return actions.isEmpty()
                ? "http://" + host + ":" + port + "/"
                : "http://" + (host.equals("0.0.0.0") ? "127.0.0.1" : host) + ":" + port + "/#" + token;
    }

    @Override
    public void handle(HttpServerRequest request) {
        String path = String.valueOf(request.path());
        if (request.method().equals(HttpMethod.POST) && path.startsWith(ACTIONS)) {
            act(request, path.substring(ACTIONS.length()));
        } else if (!request.method().equals(HttpMethod.GET)) {
            send(request, 405, PLAIN, "This page is read-only.\n");
        } else if (path.equals("/overview")) {
            boolean operator = isOperators(request);
            answer(
                    request,
                    () -> Map.of(
                            "mayAct",
                            operator,
                            "overview",
                            observer.overview(Instant.now(), operator ? Problem::text : Problem::summary)));
        } else {
            sendFile(
                    request,
                    OTHER_FILES.getOrDefault(path, path.matches("/[a-z]+\\.(js|css)") ? path.substring(1) : "none"));
        }
    }

    public static void send(HttpServerRequest request, int status, String type, String body) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", type)
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader(
                        "Content-Security-Policy",
                        "default-src 'self'; img-src data:; form-action 'none'; base-uri 'none'")
                .end(body);
    }

    private void act(HttpServerRequest request, String action) {
        if (!isOperators(request)) {
            send(
                    request,
                    403,
                    PLAIN,
                    "To act, open the address that 'millrace console' or 'millrace run' printed, on the same machine.");
        } else if (Long.parseLong(requireNonNullElse(request.getHeader("Content-Length"), "" + Long.MAX_VALUE))
                > MAX_REQUEST_BYTES) {
            send(
                    request,
                    413,
                    PLAIN,
                    "A request must state its length, and have at most 2 MB. 'millrace send' takes more.");
        } else {
            request.body()
                    .onSuccess(body -> answer(
                            request,
                            () -> actions.orElseThrow()
                                    .run(action, JSON.readValue(body.getBytes(), Actions.Request.class))));
        }
    }

    private boolean isOperators(HttpServerRequest request) {
        return actions.isPresent()
                && request.remoteAddress().hostAddress().matches("127\\..*|[0:]+1")
                && MessageDigest.isEqual(
                        ("Bearer " + token).getBytes(UTF_8),
                        String.valueOf(request.getHeader("Authorization")).getBytes(UTF_8));
    }

    /** Off the event loop, which the clients that an action waits for need too. */
    private static void answer(HttpServerRequest request, Callable<Object> work) {
        Thread.startVirtualThread(() -> {
            try {
                send(request, 200, JSON_TYPE, JSON.writeValueAsString(work.call()));
            } catch (Exception failure) {
                send(request, 422, PLAIN, Failures.message(failure));
            }
        });
    }

    private static void sendFile(HttpServerRequest request, String name) {
        try (InputStream file = ConsolePages.class.getResourceAsStream(name)) {
            if (file == null) {
                send(request, 404, PLAIN, "There is no such page. The console is at /.\n");
            } else {
                send(
                        request,
                        200,
                        requireNonNull(TYPES.get(name.replaceFirst(".*\\.", ""))),
                        new String(file.readAllBytes(), UTF_8));
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
