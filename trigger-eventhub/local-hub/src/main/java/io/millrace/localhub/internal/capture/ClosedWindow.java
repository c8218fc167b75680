package io.millrace.localhub.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.net.URI;
import java.time.Instant;
import java.util.UUID;

/** A window whose file is complete. Times are Unix milliseconds. */
record ClosedWindow(
        String path, long events, long firstSequenceNumber, long lastSequenceNumber, long firstTime, long lastTime) {
    /** The body that Event Grid would deliver to a hub. */
    byte[] notice(String namespace, String hub, int partition, URI file, long size, Instant now) {
        ArrayNode notices = JsonNodeFactory.instance.arrayNode();
        notices.addObject()
                .put(
                        "topic",
                        "/subscriptions/local/resourceGroups/local/providers/Microsoft.EventHub/namespaces/"
                                + namespace)
                .put("subject", "eventhubs/" + hub)
                .put("eventType", "Microsoft.EventHub.CaptureFileCreated")
                .put("eventTime", now.toString())
                .put("id", UUID.nameUUIDFromBytes(path.getBytes(UTF_8)).toString())
                .put("dataVersion", "1")
                .put("metadataVersion", "1")
                .putObject("data")
                .put("fileUrl", file.toString())
                .put("fileType", "AzureBlockBlob")
                .put("partitionId", Integer.toString(partition))
                .put("sizeInBytes", size)
                .put("eventCount", events)
                .put("firstSequenceNumber", firstSequenceNumber)
                .put("lastSequenceNumber", lastSequenceNumber)
                .put("firstEnqueueTime", Instant.ofEpochMilli(firstTime).toString())
                .put("lastEnqueueTime", Instant.ofEpochMilli(lastTime).toString());
        return notices.toString().getBytes(UTF_8);
    }
}
