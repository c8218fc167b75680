package io.millrace.console.internal.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.operator.StoredState;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.view.AppView;
import io.millrace.source.internal.HubEvent;
import io.millrace.source.internal.HubKeyRule;
import io.millrace.state.internal.keys.FiringLetters;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** The steps of an operator's work on one function, without the asking and the waiting between them. */
public record Operations(Store store, PublishedFunction function) {
    /** In letters a second. */
    public static final double USUAL_REDRIVE_RATE = 100;

    private static final ObjectMapper JSON = new ObjectMapper();

    public AppRecords app() {
        return new AppRecords(store, function.app());
    }

    public DeadLetters letters() {
        return app().deadLetters(function.name());
    }

    public void setPaused(boolean paused) throws IOException {
        if (paused) {
            app().pause(function.name());
        } else {
            app().resume(function.name());
        }
    }

    public void requestRedrive(String id, DeadLetter.Filter filter, double rate) throws IOException {
        app().putRedrive(id, Redrive.request(function.name(), filter, rate), null);
    }

    /** How a redrive has ended, or why it waits. Empty while it goes on. One that is done is removed. */
    public Optional<String> redriveOutcome(String id, AppView fleet) throws IOException {
        Optional<Redrive> progress = app().redrive(id).map(Stored::value);
        if (progress.isEmpty()) {
            return Optional.of("The letters that were not tried stay as they are.");
        }
        if (progress.get().done()) {
            app().removeRedrive(id);
            return Optional.of("Redrive done: " + progress.get().succeeded() + " succeeded, "
                    + progress.get().failed() + " failed and stay dead letters.");
        }
        if (fleet.live().paused().contains(function.name())) {
            return Optional.of("The redrive is queued: the function is paused, and it goes on once that is resumed.");
        }
        return fleet.hosts().stream()
                        .anyMatch(host -> host.duty(function.group().path()).isPresent())
                ? Optional.empty()
                : Optional.of(
                        "The redrive is queued: no instance is running, and the next to start will carry it out.");
    }

    public String purge(DeadLetter.Filter filter) throws IOException {
        return "Purged " + Words.count(letters().purge(filter), "dead letter") + ".";
    }

    /** A key's state, timers and open windows, as of the last commit. */
    public Optional<ObjectNode> state(String key) throws IOException {
        StoredState stored = new StoredState(store, function);
        for (String partition : stored.partitions(HubKeyRule.ALL, key)) {
            Optional<ObjectNode> found = stored.get(partition, key);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** With its event and its stack trace. Empty if it has gone. */
    public Optional<ObjectNode> inFull(DeadLetter letter) throws IOException {
        Optional<DeadLetter.Content> content = letters().content(letter);
        if (content.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode json = summary(letter).setAll(contentOf(letter, content.get().event()));
        content.get().trace().lines().map(String::strip).forEach(json.putArray("trace")::add);
        return Optional.of(json);
    }

    public static ObjectNode summary(DeadLetter letter) {
        return JSON.createObjectNode()
                .put("partition", letter.partition())
                .put("sequenceNumber", letter.sequenceNumber())
                .put("enqueuedTime", Instant.ofEpochMilli(letter.enqueuedTime()).toString())
                .put("failedAt", Instant.ofEpochMilli(letter.failedAt()).toString())
                .put("failures", letter.failures())
                .put("error", letter.error());
    }

    private static ObjectNode contentOf(DeadLetter letter, byte[] kept) throws IOException {
        if (DeadLetter.OUTPUT.equals(letter.part())) {
            return JSON.createObjectNode().put("outputBase64", kept);
        }
        return FiringLetters.isFiring(letter.part())
                ? JSON.createObjectNode().set(requireNonNull(letter.part()), JSON.readTree(kept))
                : EventJson.of(new HubEvent(letter.hub(), letter.partition(), new WireEvent(kept)));
    }
}
