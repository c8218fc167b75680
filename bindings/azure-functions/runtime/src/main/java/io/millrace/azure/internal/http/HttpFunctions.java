package io.millrace.azure.internal.http;

import io.millrace.access.internal.Settings;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.functions.internal.TriggerProvider;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.spi.Binding;
import io.netty.channel.ChannelPipeline;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves {@code @HttpTrigger}: one server for all of an app's HTTP functions, which listens from when the first has started. */
@Singleton
public class HttpFunctions implements TriggerProvider {
    public static final String KIND = "http";

    private static final int MAX_LINE = 16 << 10;
    private static final int MAX_HEADERS = 32 << 10;

    private final HttpConfig config;
    /** A run that only checks the settings makes the triggers before there is one. */
    private final Provider<Vertx> vertx;

    private final Exchange.Limits limits;
    private final Map<String, HttpSource> byFunction = new TreeMap<>();
    private volatile List<HttpSource> inOrder = List.of();
    private @Nullable HttpServer server;

    HttpFunctions(HttpConfig config, Provider<Vertx> vertx) {
        int room = Math.clamp(Runtime.getRuntime().maxMemory() / 8, 1, 1 << 30);
        this.config = config;
        this.vertx = vertx;
        this.limits = new Exchange.Limits(
                Math.clamp(config.maxBodySize().asLongValue(), 0, room - (64 << 10)),
                config.requestTime(),
                new Semaphore(room));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public synchronized Trigger trigger(Binding binding, FunctionPolicy function, FunctionsConfig.Tuning tuning) {
        String template = config.routePrefix().replaceFirst("/*$", "/")
                + binding.attribute("value").replaceFirst("^/", "");
        try {
            HttpSource source = new HttpSource(
                    function.name(),
                    new Route(template),
                    Pattern.compile("\\w+")
                            .matcher(binding.attribute("methods"))
                            .results()
                            .map(MatchResult::group)
                            .toList(),
                    keys(function.name(), binding.attribute("authLevel")),
                    this::listen);
            byFunction.put(function.name(), source);
            inOrder = byFunction.values().stream()
                    .sorted(Comparator.comparing(each -> each.route, Route.MOST_SPECIFIC_FIRST))
                    .toList();
            return source;
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(
                    "The route '%s' of %s %s.".formatted(template, function.name(), bad.getMessage()), bad);
        }
    }

    @PreDestroy
    synchronized void close() {
        Optional.ofNullable(server).ifPresent(HttpServer::close);
    }

    private Optional<List<String>> keys(String function, String level) {
        Stream<List<String>> ofFunctions = level.equals("FUNCTION")
                ? Stream.concat(
                        config.key().stream(),
                        // In a variable's name, a hyphen cannot be told from a dot.
                        config.keys().entrySet().stream()
                                .filter(each -> Settings.variable(each.getKey()).equals(Settings.variable(function)))
                                .map(Map.Entry::getValue))
                : Stream.empty();
        return level.equals("ANONYMOUS")
                ? Optional.empty()
                : Optional.of(Stream.concat(ofFunctions, config.adminKey().stream())
                        .flatMap(List::stream)
                        .map(Settings::unquoted)
                        .filter(key -> !key.isEmpty())
                        .toList());
    }

    private synchronized void listen(Environment env) {
        if (server != null) {
            return;
        }
        String address = AppSettings.CURRENT.get("quarkus.http.host").orElse("127.0.0.1");
        HttpServer created = vertx.get()
                .createHttpServer(new HttpServerOptions()
                        .setHttp2ClearTextEnabled(false)
                        .setMaxInitialLineLength(MAX_LINE)
                        .setMaxHeaderSize(MAX_HEADERS))
                .connectionHandler(connection -> pipeline(connection.exceptionHandler(clientsFault -> {}))
                        .addFirst(new Deadlines(limits.requestTime())))
                .requestHandler(this::serve);
        server = created;
        env.faults()
                .about("HTTP functions")
                .retry(
                        () -> created.listen(config.port(), address)
                                .toCompletionStage()
                                .handleAsync(
                                        (listening, failure) -> {
                                            if (failure != null) {
                                                throw new Problem.Refusal(
                                                        "Port " + config.port()
                                                                + " cannot be listened on. Choose another with MILLRACE_HTTP_PORT.",
                                                        failure);
                                            }
                                            return listening.actualPort();
                                        },
                                        env.loop()),
                        port -> System.getLogger("io.millrace.function")
                                .log(Level.INFO, "HTTP functions are at http://" + address + ":" + port));
    }

    private void serve(HttpServerRequest request) {
        Deadlines deadlines = pipeline(request.connection()).get(Deadlines.class);
        if (deadlines != null) {
            deadlines.requestBegan();
            new Exchange(request, vertx.get().getOrCreateContext(), limits)
                    .serve(inOrder)
                    .thenRun(deadlines::requestEnded);
        }
    }

    private static ChannelPipeline pipeline(HttpConnection connection) {
        return ((ConnectionBase) connection).channel().pipeline();
    }
}
