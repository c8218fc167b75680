package io.millrace.eventhub.deployment.internal;

import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.BuildSteps;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.ExtensionSslNativeSupportBuildItem;
import io.quarkus.deployment.builditem.IndexDependencyBuildItem;
import io.quarkus.deployment.builditem.nativeimage.NativeImageProxyDefinitionBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveClassBuildItem;
import io.quarkus.deployment.builditem.nativeimage.RuntimeInitializedPackageBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ServiceProviderBuildItem;
import io.quarkus.deployment.pkg.steps.NativeOrNativeSourcesBuild;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;

/** Tells GraalVM what our records, proton-j and the Azure clients do by reflection. */
@BuildSteps(onlyIf = NativeOrNativeSourcesBuild.class)
class NativeProcessor {
    private static final DotName AZURE_SERVICE = DotName.createSimple("com.azure.core.annotation.ServiceInterface");

    /** Our stored records, AMQP's types, and what the storage SDK makes of a response. */
    private static final Pattern REFLECTED = Pattern.compile(
            "(io\\.millrace\\.(host\\.internal\\.(records|delivery)|state\\.internal\\.(cells|values)|spi|store)|org\\.apache\\.qpid\\.proton\\.amqp|com\\.azure\\.storage\\.\\w+\\.(implementation\\.)?models)\\..*");

    @BuildStep
    List<IndexDependencyBuildItem> index() {
        return List.of(
                new IndexDependencyBuildItem("io.millrace", "millrace-host"),
                new IndexDependencyBuildItem("io.millrace", "millrace-api"),
                new IndexDependencyBuildItem("io.millrace", "millrace-state"),
                new IndexDependencyBuildItem("io.millrace", "millrace-store"),
                new IndexDependencyBuildItem("org.apache.qpid", "proton-j"),
                new IndexDependencyBuildItem("com.azure", "azure-storage-blob"));
    }

    @BuildStep
    void register(
            CombinedIndexBuildItem index,
            BuildProducer<ReflectiveClassBuildItem> classes,
            BuildProducer<NativeImageProxyDefinitionBuildItem> proxies) {
        for (ClassInfo type : index.getIndex().getKnownClasses()) {
            String name = type.name().toString();
            if (type.hasDeclaredAnnotation(AZURE_SERVICE)) {
                proxies.produce(new NativeImageProxyDefinitionBuildItem(name));
            }
            if (type.hasDeclaredAnnotation(AZURE_SERVICE)
                    || REFLECTED.matcher(name).matches()) {
                classes.produce(ReflectiveClassBuildItem.builder(name)
                        .methods()
                        .fields()
                        .build());
            }
        }
    }

    @BuildStep
    ServiceProviderBuildItem azuresHttpClient() {
        return ServiceProviderBuildItem.allProvidersFromClassPath("com.azure.core.http.HttpClientProvider");
    }

    @BuildStep
    ExtensionSslNativeSupportBuildItem tls() {
        return new ExtensionSslNativeSupportBuildItem(EventHubProcessor.FEATURE);
    }

    /** These hold threads, buffers, random numbers or native code in static fields. */
    @BuildStep
    List<RuntimeInitializedPackageBuildItem> initialiseLate() {
        return Stream.of(
                        "com.azure",
                        "reactor",
                        "com.microsoft.aad",
                        "com.sun.jna",
                        "io.millrace.access",
                        "io.millrace.amqp",
                        "io.millrace.store")
                .map(RuntimeInitializedPackageBuildItem::new)
                .toList();
    }
}
