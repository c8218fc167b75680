package io.millrace.testing.bindings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.BlobOutput;
import io.millrace.api.CaptureFile;
import io.millrace.api.ChannelOutput;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Ordering;
import io.millrace.api.OutputEvent;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import org.jboss.logmanager.MDC;

/** A function for each binding. */
@ApplicationScoped
public class Bound {
    public record Note(String key, int number) {}

    @EventHubTrigger("notes")
    @ChannelOutput("kafka")
    Note toKafka(Note note) {
        return note;
    }

    @EventHubTrigger("notes")
    @BlobOutput(value = "archive/notes/{key}/{number}.json", connection = "archive")
    Note archive(Note note) {
        return note;
    }

    @EventHubTrigger(value = "notes", ordering = Ordering.KEY)
    @EventHubOutput("copies")
    OutputEvent<String> copy(Event<String> note) {
        // A Kafka key is no partition key, so the output does not inherit it.
        return note.systemProperties().get("x-opt-kafka-key") instanceof byte[] key
                ? OutputEvent.of(note.body()).withKey(new String(key, UTF_8))
                : OutputEvent.of(note.body());
    }

    @EventHubTrigger("captured")
    @EventHubOutput("copies")
    List<String> unpack(CaptureFile file) {
        return file.events()
                .map(event -> event.partition() + "/" + event.sequenceNumber())
                .toList();
    }

    @EventHubTrigger("traced")
    @EventHubOutput("spans")
    String trace(String text) {
        return MDC.get("function") + " " + MDC.get("sequenceNumber") + " " + Integer.parseInt(text);
    }
}
