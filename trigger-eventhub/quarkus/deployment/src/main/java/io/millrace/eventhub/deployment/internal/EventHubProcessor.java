package io.millrace.eventhub.deployment.internal;

import static java.util.stream.Collectors.joining;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Sender;
import io.millrace.eventhub.internal.Connections;
import io.millrace.eventhub.internal.Senders;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.Mistakes;
import io.millrace.functions.internal.app.Training;
import io.millrace.spi.Binding;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.BeanDiscoveryFinishedBuildItem;
import io.quarkus.arc.processor.InjectionPointInfo;
import io.quarkus.deployment.IsProduction;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.Produce;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.ModuleEnableNativeAccessBuildItem;
import io.quarkus.deployment.builditem.ServiceStartBuildItem;
import io.quarkus.deployment.pkg.builditem.ArtifactResultBuildItem;
import io.quarkus.deployment.pkg.builditem.CurateOutcomeBuildItem;
import io.quarkus.deployment.pkg.builditem.OutputTargetBuildItem;
import io.quarkus.maven.dependency.ResolvedDependency;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.DotName;

/** Plugs the Event Hubs annotations into an app. */
class EventHubProcessor {
    static final String FEATURE = "millrace-eventhub";

    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem(FEATURE);
    }

    @BuildStep
    List<BindingAnnotationBuildItem> annotations() {
        return List.of(
                new BindingAnnotationBuildItem(EventHubTrigger.class, Role.TRIGGER, Connections.KIND),
                new BindingAnnotationBuildItem(EventHubOutput.class, Role.OUTPUT, Connections.KIND));
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.unremovableOf(Connections.class);
    }

    /** Or the JVM warns when Netty loads BoringSSL. */
    @BuildStep
    ModuleEnableNativeAccessBuildItem nativeAccess() {
        return new ModuleEnableNativeAccessBuildItem("io.netty.common");
    }

    @BuildStep
    AdditionalBeanBuildItem senders() {
        return new AdditionalBeanBuildItem(Senders.class);
    }

    @BuildStep
    void findSenders(
            BeanDiscoveryFinishedBuildItem discovery,
            CombinedIndexBuildItem index,
            BuildProducer<HubUseBuildItem> uses) {
        for (InjectionPointInfo point : discovery.getInjectionPoints()) {
            if (point.getType().name().equals(DotName.createSimple(Sender.class))) {
                AnnotationInstance output = point.getAnnotationTarget().declaredAnnotation(EventHubOutput.class);
                if (output == null) {
                    throw new ConfigurationException(point.getTargetInfo()
                            + " is a Sender that goes nowhere. Add @EventHubOutput with its hub.");
                }
                uses.produce(new HubUseBuildItem(Senders.binding(
                        output.valueWithDefault(index.getComputingIndex()).asString(),
                        output.valueWithDefault(index.getComputingIndex(), "connection")
                                .asString())));
            }
        }
    }

    /** Where a setting names the hub or can switch a function off, only the start can tell. */
    @BuildStep
    @Produce(ServiceStartBuildItem.class)
    void refuseSharedGroups(List<FunctionBuildItem> functions) {
        Mistakes mistakes = new Mistakes();
        Map<String, String> readers = new HashMap<>();
        for (FunctionBuildItem item : functions) {
            String name = item.description().name();
            Binding trigger = item.description().trigger();
            String group = Stream.of("connection", "value", "consumerGroup")
                    .map(trigger::attribute)
                    .collect(joining("/"))
                    .toLowerCase(Locale.ROOT);
            boolean certain = trigger.kind().equals(Connections.KIND) && !group.contains("${") && !isSwitched(name);
            String other = certain ? readers.put(group, name) : null;
            if (other != null) {
                item.method()
                        .ifPresent(method -> mistakes.add(
                                method,
                                "shares its consumer group, so %s and %s would each see only some of the events"
                                        .formatted(other, name),
                                "Give one of them another consumerGroup"));
            }
        }
        mistakes.failIfAny();
    }

    /** Beside the app, and not in it. */
    @BuildStep(onlyIf = IsProduction.class)
    @Produce(ArtifactResultBuildItem.class)
    void leaveTheTrainingKit(CurateOutcomeBuildItem app, OutputTargetBuildItem target) throws IOException {
        for (ResolvedDependency jar : app.getApplicationModel().getDependencies()) {
            if (jar.getGroupId().equals("io.millrace") && jar.getArtifactId().equals("millrace-training")) {
                Files.createDirectories(target.getOutputDirectory());
                Files.copy(
                        jar.getResolvedPaths().getSinglePath(),
                        target.getOutputDirectory().resolve(Training.KIT),
                        StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private static boolean isSwitched(String function) {
        return StreamSupport.stream(
                        ConfigProvider.getConfig().getPropertyNames().spliterator(), false)
                .anyMatch(name -> name.endsWith("millrace.functions." + function + ".enabled"));
    }
}
