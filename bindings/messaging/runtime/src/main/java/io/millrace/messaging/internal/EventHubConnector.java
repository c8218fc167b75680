package io.millrace.messaging.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Engine;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.app.AppHost;
import io.millrace.host.internal.HostHealth;
import io.millrace.source.internal.HubSink;
import io.millrace.spi.Binding;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.DurationConverter;
import io.smallrye.reactive.messaging.connector.InboundConnector;
import io.smallrye.reactive.messaging.connector.OutboundConnector;
import io.smallrye.reactive.messaging.health.HealthReport;
import io.smallrye.reactive.messaging.health.HealthReporter;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.spi.Connector;
import org.eclipse.microprofile.reactive.messaging.spi.ConnectorFactory;

/** The connector {@code millrace-eventhub}. */
@ApplicationScoped
@Connector(EventHubConnector.NAME)
public class EventHubConnector implements InboundConnector, OutboundConnector, HealthReporter {
    public static final String NAME = "millrace-eventhub";

    private static final Duration ACK_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final ChannelModel channels;
    private final Connections connections;
    private final Instance<AppHost> host;
    private final Instance<Functions> functions;
    private final ObjectMapper json;
    private final Engine engine;
    private final Map<String, Outflow> outflows = new ConcurrentHashMap<>();

    EventHubConnector(
            ChannelModel channels,
            Connections connections,
            Instance<AppHost> host,
            Instance<Functions> functions,
            ObjectMapper json,
            Engine engine) {
        this.engine = engine;
        this.channels = channels;
        this.connections = connections;
        this.host = host;
        this.functions = functions;
        this.json = json;
    }

    @Override
    public Flow.Publisher<? extends Message<?>> getPublisher(Config config) {
        String channel = channel(config);
        if (incoming()
                .noneMatch(function ->
                        function.trigger().attribute(ChannelModel.CHANNEL).equals(channel))) {
            throw new ConfigurationException(
                    "The channel '%s' was given this connector only after the build. Set mp.messaging.incoming.%1$s.connector in application.properties."
                            .formatted(channel));
        }
        return channels.inflow(channel)
                .messages(config.getOptionalValue("ack-timeout", String.class)
                        .map(DurationConverter::parseDuration)
                        .orElse(ACK_TIMEOUT));
    }

    @Override
    public Flow.Subscriber<? extends Message<?>> getSubscriber(Config config) {
        HubSink sink = connections.hub(new Binding(
                Connections.KIND,
                Map.of(
                        "value", config.getOptionalValue("hub", String.class).orElse(channel(config)),
                        "connection",
                                config.getOptionalValue("connection", String.class)
                                        .orElse(""))));
        Outflow outflow = new Outflow(sink, json, functions.get().wrappers(), engine);
        outflows.put(channel(config), outflow);
        return outflow;
    }

    @Override
    public HealthReport getStartup() {
        return getReadiness();
    }

    @Override
    public HealthReport getReadiness() {
        return report((health, function) -> !health.starting().contains(function));
    }

    @Override
    public HealthReport getLiveness() {
        return report((health, function) -> !health.stuck().contains(function));
    }

    /** A send that is being retried is shown, but fails nothing: a restart would not mend it. */
    private HealthReport report(BiPredicate<HostHealth, String> isUp) {
        HealthReport.HealthReportBuilder report = HealthReport.builder();
        host.get()
                .health()
                .map(asked ->
                        asked.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join())
                .ifPresent(health -> incoming()
                        .forEach(function -> report.add(
                                function.trigger().attribute(ChannelModel.CHANNEL),
                                isUp.test(health, function.name()))));
        outflows.forEach((channel, outflow) -> report.add(
                channel,
                true,
                outflow.problem()
                        .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                        .join()
                        .map(Problem::summary)
                        .orElse(null)));
        return report.build();
    }

    private Stream<FunctionDescription> incoming() {
        return functions.get().descriptions().stream()
                .filter(function -> function.model().equals(ChannelModel.NAME));
    }

    private static String channel(Config config) {
        return config.getValue(ConnectorFactory.CHANNEL_NAME_ATTRIBUTE, String.class);
    }
}
