package io.millrace.messaging.deployment.internal;

import io.millrace.api.ChannelOutput;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.AppSettings;
import io.millrace.messaging.internal.ChannelOutputs;
import io.millrace.messaging.internal.Labeller;
import io.millrace.spi.Binding;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.bootstrap.classloading.QuarkusClassLoader;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.smallrye.reactivemessaging.deployment.items.ChannelBuildItem;
import io.quarkus.smallrye.reactivemessaging.deployment.items.InjectedEmitterBuildItem;
import io.smallrye.reactive.messaging.MutinyEmitter;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.jandex.Type;

/** Plugs {@link ChannelOutput} into an app. */
class ChannelOutputProcessor {
    private static final String SERIALIZER = "serializer";

    @BuildStep
    BindingAnnotationBuildItem annotation() {
        return new BindingAnnotationBuildItem(
                ChannelOutput.class,
                Role.OUTPUT,
                ChannelOutputs.KIND,
                use -> new Binding(
                        ChannelOutputs.KIND,
                        Map.of("value", use.binding().attribute("value"), SERIALIZER, serializer(use.value()))));
    }

    @BuildStep
    void beans(BuildProducer<AdditionalBeanBuildItem> beans) {
        beans.produce(AdditionalBeanBuildItem.unremovableOf(ChannelOutputs.class));
        if (hasKafka()) {
            beans.produce(AdditionalBeanBuildItem.unremovableOf(Labeller.class.getPackageName() + ".KafkaLabeller"));
        }
    }

    /** Their buffers need no limit, since the engine bounds what is unacknowledged in bytes. */
    @BuildStep
    void emitters(
            CombinedIndexBuildItem index,
            BuildProducer<InjectedEmitterBuildItem> emitters,
            BuildProducer<ChannelBuildItem> channels) {
        index.getIndex().getAnnotations(ChannelOutput.class).stream()
                .map(annotation -> annotation.value().asString())
                .distinct()
                .forEach(channel -> {
                    emitters.produce(InjectedEmitterBuildItem.of(
                            channel,
                            MutinyEmitter.class.getName(),
                            OnOverflow.Strategy.UNBOUNDED_BUFFER.name(),
                            0,
                            false,
                            0));
                    channels.produce(ChannelBuildItem.outgoing(
                            channel,
                            AppSettings.CURRENT
                                    .get("mp.messaging.outgoing." + channel + ".connector")
                                    .orElse(null)));
                });
    }

    /** Quarkus chooses Kafka's serializer from an emitter's declared type, and these have no declaration. */
    @BuildStep
    List<RunTimeConfigurationDefaultBuildItem> kafkaSerializers(List<FunctionBuildItem> functions) {
        return functions.stream()
                .flatMap(function -> function.description().allOutputs())
                .filter(binding -> hasKafka() && binding.kind().equals(ChannelOutputs.KIND))
                .distinct()
                .map(binding -> new RunTimeConfigurationDefaultBuildItem(
                        "mp.messaging.outgoing." + binding.attribute("value") + ".value.serializer",
                        "${mp.messaging.connector.smallrye-kafka.value.serializer:" + binding.attribute(SERIALIZER)
                                + "}"))
                .toList();
    }

    private static String serializer(Type value) {
        return switch (value.name().toString()) {
            case "java.lang.String" -> "org.apache.kafka.common.serialization.StringSerializer";
            case "[B" -> "org.apache.kafka.common.serialization.ByteArraySerializer";
            default -> "io.quarkus.kafka.client.serialization.ObjectMapperSerializer";
        };
    }

    private static boolean hasKafka() {
        return QuarkusClassLoader.isClassPresentAtRuntime("io.smallrye.reactive.messaging.kafka.KafkaConnector");
    }
}
