package io.millrace.messaging.deployment.internal;

import io.millrace.access.internal.Settings;
import io.millrace.api.Ordering;
import io.millrace.eventhub.deployment.internal.HubUseBuildItem;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.deployment.internal.DescribedSettingsBuildItem;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Names;
import io.millrace.messaging.internal.ChannelModel;
import io.millrace.messaging.internal.EventHubConnector;
import io.millrace.spi.Binding;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveHierarchyBuildItem;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.smallrye.reactivemessaging.deployment.items.ConnectorManagedChannelBuildItem;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jboss.jandex.Type;

/** Tells the processor host, the local hub and the command line of the channels that our connector has. */
class ConnectorProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-messaging");
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(EventHubConnector.class, ChannelModel.class)
                .setUnremovable()
                .build();
    }

    @BuildStep
    void channels(
            List<ConnectorManagedChannelBuildItem> channels,
            CombinedIndexBuildItem index,
            BuildProducer<FunctionBuildItem> functions,
            BuildProducer<HubUseBuildItem> hubs,
            BuildProducer<DescribedSettingsBuildItem> settings,
            BuildProducer<ReflectiveHierarchyBuildItem> payloads) {
        Set<String> seen = new HashSet<>();
        for (ConnectorManagedChannelBuildItem item : channels) {
            Attributes channel = new Attributes(item.isIncoming() ? "incoming" : "outgoing", item.getName());
            if (!EventHubConnector.NAME.equals(item.getConnector()) || !seen.add(channel.prefix())) {
                continue;
            }
            if (item.isOutgoing()) {
                hubs.produce(new HubUseBuildItem(channel.binding()));
                continue;
            }
            Type payload = PayloadTypes.of(item.getName(), index.getIndex());
            FunctionDescription function = describe(channel, payload);
            functions.produce(new FunctionBuildItem(Optional.empty(), function));
            payloads.produce(ReflectiveHierarchyBuildItem.builder(payload)
                    .source("Millrace channel " + item.getName())
                    .build());
            settings.produce(new DescribedSettingsBuildItem(Map.of(
                    "millrace.functions." + function.name() + ".start",
                    channel.placeholder("start", "oldest"),
                    "millrace.functions." + function.name() + ".enabled",
                    channel.placeholder("enabled", "true"),
                    // A call includes its wait for demand, which is no fault. The channel has a timeout of its own.
                    "millrace.functions." + function.name() + ".timeout",
                    "3650d")));
        }
    }

    private static FunctionDescription describe(Attributes channel, Type payload) {
        String name = Names.kebabCase(channel.name());
        String ordering = channel.atBuild("ordering", "none").toUpperCase(Locale.ROOT);
        if (!Names.isValid(name) || !ordering.matches("NONE|KEY|PARTITION")) {
            throw new ConfigurationException(
                    "The channel '%s' needs a name that starts with a letter, and an ordering of none, key or partition."
                            .formatted(channel.name()));
        }
        return new FunctionDescription(
                name,
                ChannelModel.NAME,
                "",
                "channel",
                channel.name(),
                List.of(PayloadTypes.canonical(payload)),
                channel.binding(),
                Ordering.valueOf(ordering),
                "",
                new FunctionDescription.Input(0, false, false),
                Map.of(),
                Map.of(),
                Optional.empty(),
                List.of());
    }

    /** A channel's settings, which fall back on those of the connector. */
    private record Attributes(String direction, String name) {
        String prefix() {
            return "mp.messaging." + direction + "." + (name.contains(".") ? '"' + name + '"' : name) + ".";
        }

        Binding binding() {
            // It refuses a connection string, which would otherwise be written into the app.
            Settings.connection(atBuild("connection", ""));
            return new Binding(
                    Connections.KIND,
                    Map.of(
                            ChannelModel.CHANNEL,
                            name,
                            "value",
                            placeholder("hub", name),
                            "consumerGroup",
                            placeholder("consumer-group", "$Default"),
                            "connection",
                            placeholder("connection", "")));
        }

        /** Left for run time, with what the build sees as its default. */
        String placeholder(String attribute, String otherwise) {
            return "${" + prefix() + attribute + ":" + atBuild(attribute, otherwise) + "}";
        }

        String atBuild(String attribute, String otherwise) {
            return AppSettings.CURRENT
                    .get(prefix() + attribute)
                    .or(() -> AppSettings.CURRENT.get(
                            "mp.messaging.connector." + EventHubConnector.NAME + "." + attribute))
                    .orElse(otherwise);
        }
    }
}
