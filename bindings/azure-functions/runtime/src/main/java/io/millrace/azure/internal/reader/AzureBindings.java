package io.millrace.azure.internal.reader;

import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.azure.internal.AzureModel;
import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.cosmos.internal.CosmosBindings;
import io.millrace.eventhub.internal.Connections;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.host.internal.records.TimerState;
import io.millrace.queue.internal.QueueSource;
import io.millrace.spi.Binding;
import java.util.Map;
import java.util.Optional;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.MethodInfo;

/** Puts the trigger and binding annotations of one method in our terms. */
record AzureBindings(String function, MethodInfo method) {
    /** Empty for any other annotation. */
    Optional<Binding> trigger(AnnotationInstance annotation) {
        return Optional.ofNullable(
                        switch (annotation.name().withoutPackagePrefix()) {
                            case "EventHubTrigger" ->
                                hub(annotation)
                                        .with("consumerGroup", Attributes.or("$Default", annotation, "consumerGroup"));
                            case "QueueTrigger" -> stored(QueueSource.KIND, annotation, "queueName");
                            case "TimerTrigger" ->
                                new Binding(
                                        TimerState.KIND,
                                        Map.of(
                                                "value",
                                                Attributes.text(annotation, "schedule"),
                                                "zone",
                                                "${" + FunctionApp.TIME_ZONE + ":UTC}"));
                            case "HttpTrigger" ->
                                new Binding(
                                        HttpFunctions.KIND,
                                        Map.of(
                                                "value", Attributes.or(function, annotation, "route"),
                                                "methods", Attributes.raw(annotation, "methods"),
                                                "authLevel", Attributes.or("FUNCTION", annotation, "authLevel")));
                            default -> null;
                        })
                .map(trigger -> trigger.with("dataType", Attributes.text(annotation, "dataType"))
                        .with("functionName", function));
    }

    Optional<Binding> input(AnnotationInstance annotation) {
        return Optional.ofNullable(
                switch (annotation.name().withoutPackagePrefix()) {
                    case "BindingName" ->
                        new Binding(AzureModel.METADATA, Map.of("value", Attributes.raw(annotation, "value")));
                    case "BlobInput" -> stored(BlobBindings.KIND, annotation, "path");
                    case "CosmosDBInput" ->
                        container(annotation)
                                .with("id", Attributes.text(annotation, "id"))
                                .with("partitionKey", Attributes.text(annotation, "partitionKey"))
                                // A setting may be named in a query, but LIKE has percent signs too.
                                .with(
                                        "sqlQuery",
                                        Attributes.text(annotation, "sqlQuery")
                                                .replaceAll("\\$\\{(\\w+)}", "\\${$1:%$1%}"));
                    default -> null;
                });
    }

    Optional<Binding> output(AnnotationInstance annotation) {
        return Optional.ofNullable(
                switch (annotation.name().withoutPackagePrefix()) {
                    case "EventHubOutput" -> hub(annotation);
                    case "BlobOutput" -> stored(BlobBindings.KIND, annotation, "path");
                    case "QueueOutput" -> stored(QueueSource.KIND, annotation, "queueName");
                    case "HttpOutput" -> reply();
                    case "CosmosDBOutput" ->
                        Attributes.raw(annotation, "createIfNotExists").equals("true")
                                ? container(annotation)
                                        .with(
                                                "createWithPartitionKey",
                                                Attributes.or("/id", annotation, "partitionKey"))
                                        .with(
                                                "throughput",
                                                Attributes.or(
                                                        "0", annotation, "containerThroughput", "collectionThroughput"))
                                : container(annotation);
                    default -> null;
                });
    }

    static Binding reply() {
        return new Binding(HttpFunctions.KIND, Map.of());
    }

    private static Binding hub(AnnotationInstance annotation) {
        return new Binding(
                Connections.KIND,
                Map.of(
                        "value",
                        Attributes.text(annotation, "eventHubName"),
                        "connection",
                        Attributes.text(annotation, "connection"),
                        Connections.ENTITY_PATH_WINS,
                        "true"));
    }

    /** Version 3 of the library renamed two attributes. */
    private static Binding container(AnnotationInstance annotation) {
        return new Binding(
                CosmosBindings.KIND,
                Map.of(
                        "database", Attributes.text(annotation, "databaseName"),
                        "container", Attributes.text(annotation, "containerName", "collectionName"),
                        "connection", Attributes.or("CosmosDB", annotation, "connection", "connectionStringSetting")));
    }

    /** Where the app has no {@code AzureWebJobsStorage}, the account of the checkpoints stands in for it. */
    private Binding stored(String kind, AnnotationInstance annotation, String place) {
        String account = AzureApp.ANNOTATIONS + ".StorageAccount";
        String connection = Attributes.or(
                Optional.ofNullable(method.declaredAnnotation(account))
                        .or(() -> Optional.ofNullable(method.declaringClass().declaredAnnotation(account)))
                        .map(given -> Attributes.or(FunctionApp.STORAGE, given, "value"))
                        .orElse(FunctionApp.STORAGE),
                annotation,
                "connection");
        Binding binding =
                new Binding(kind, Map.of("value", Attributes.text(annotation, place), "connection", connection));
        return connection.equals(FunctionApp.STORAGE) ? binding.with(AppDescription.OR_DEFAULT, "true") : binding;
    }
}
