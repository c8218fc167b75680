package io.millrace.azure.deployment.internal;

import java.util.Map;

/** The triggers and bindings that we lack, each with what a Quarkus app uses instead. */
final class Unsupported {
    private static final Map<String, String> INSTEAD = Map.of(
            "Http", "a REST endpoint (quarkus-rest)",
            "Timer", "@Scheduled (quarkus-scheduler)",
            "CosmosDB", "Cosmos DB's own client (azure-cosmos)",
            "Kafka", "@Incoming or an Emitter (quarkus-messaging-kafka)",
            "ServiceBus", "@Incoming or an Emitter (quarkus-messaging-amqp)",
            "EventGrid", "Event Grid's delivery to a hub, or its own client",
            "Blob", "Event Grid's delivery of blob events to a hub",
            "Warmup", "an observer of StartupEvent",
            "SendGrid", "quarkus-mailer");

    private Unsupported() {}

    static String fix(String annotation, String function) {
        String instead = INSTEAD.entrySet().stream()
                .filter(kind -> annotation.startsWith(kind.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("that service's own client");
        return "Leave it out with millrace-azure-functions.exclude=%s in application.properties, or use %s"
                .formatted(function, instead);
    }
}
