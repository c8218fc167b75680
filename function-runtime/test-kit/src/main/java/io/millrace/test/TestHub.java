package io.millrace.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.functions.internal.DecodedEvent;
import io.millrace.functions.internal.Payloads;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.source.internal.HubEvent;
import io.millrace.spi.Payload;
import io.millrace.state.internal.keys.FiringLetters;
import io.millrace.test.internal.LocalApp;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code @QuarkusTest}'s way to the local hub that its functions run on. Inject it.
 *
 * <p>Each test begins afresh: it sees no event, output or dead letter of an earlier one. Retries wait only 10 ms. Any
 * method that reads waits first until the functions have handled all that was sent, so its answer is complete.
 */
@Singleton
@Unremovable
public class TestHub {

    private final ObjectMapper json;
    private final LocalApp app;

    TestHub(ObjectMapper json, LocalApp app) {
        this.json = json;
        this.app = app;
    }

    /**
     * Sends an event, and returns once the hub has it.
     *
     * @param event a {@code byte[]}, a {@code String}, anything else as JSON, or an {@link OutputEvent} of these for a key or properties
     */
    public void send(String hub, Object event) {
        OutputEvent<?> described = event instanceof OutputEvent<?> given ? given : OutputEvent.of(event);
        Payload payload = Payloads.of(described, json);
        String key = described.key().orElse(null);
        app.client(hub)
                .send(
                        hub,
                        key,
                        List.of(EventEncoder.event(
                                key, payload.bytes(), payload.contentType(), described.properties())))
                .join();
    }

    /** Sends an event with a partition key. */
    public void send(String hub, String key, Object body) {
        send(hub, (body instanceof OutputEvent<?> given ? given : OutputEvent.of(body)).withKey(key));
    }

    /** Adds a message to a queue: a {@code byte[]}, a {@code String}, or anything else as JSON. */
    public void enqueue(String queue, Object message) {
        app.put("queue", queue, Payloads.of(message, json).bytes());
    }

    /** Calls a {@code @TimerTrigger} function now, and waits for it. In a test, none runs by its schedule. */
    public void fire(String function) {
        app.put("timer", function, new byte[0]);
    }

    /** The messages in a queue that no function has taken, oldest first. Those that were given up on are in {@code NAME-poison}. */
    public <T> List<T> messages(String queue, Class<T> type) {
        return contents("queue", queue, type);
    }

    /** The documents of a Cosmos DB container, in order of id. */
    public <T> List<T> documents(String database, String container, Class<T> type) {
        return contents("cosmos", database + "/" + container, type);
    }

    /** Waits up to 30 s until every event has been handled or is a dead letter, and every output is written. */
    public void awaitHandled() {
        awaitHandled(LocalApp.PATIENCE);
    }

    /** Fails with an {@link AssertionError} that says what the functions are waiting for. */
    public void awaitHandled(Duration patience) {
        app.awaitIdle(patience);
    }

    /**
     * Moves time on for every function with state, and waits until the timers and windows that fall due have run. Time then stands
     * still until the next call, and events that are sent meanwhile count as enqueued then.
     */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back.");
        }
        awaitHandled();
        app.skipTime(duration);
        awaitHandled();
    }

    /** The bodies that a hub has received in this test. Those of one key are in their order. */
    public <T> List<T> outputs(String hub, Class<T> type) {
        return events(hub, type).stream().map(Event::body).toList();
    }

    /** The same with their keys and properties. */
    public <T> List<Event<T>> events(String hub, Class<T> type) {
        awaitHandled();
        return app.read(hub).stream()
                .<Event<T>>map(event -> new DecodedEvent<>(event, decode(event.body(), type)))
                .toList();
    }

    /** The events that a function has given up on in this test. Its name is that of its settings, such as {@code check-reading}. */
    public List<FailedEvent> deadLetters(String function) {
        awaitHandled();
        try {
            DeadLetters letters = app.deadLetters(function);
            List<FailedEvent> failed = new ArrayList<>();
            for (DeadLetter letter : letters.list(DeadLetter.Filter.ALL)) {
                byte[] kept = letters.content(letter).orElseThrow().event();
                Event<byte[]> event = FiringLetters.isFiring(letter.part())
                        ? FiringLetters.restore(letter.partition(), kept)
                        : DeadLetter.OUTPUT.equals(letter.part())
                                ? TestEvent.of(kept)
                                : new HubEvent(letter.hub(), letter.partition(), new WireEvent(kept));
                failed.add(new FailedEvent(event, letter.error(), letter.failures()));
            }
            return failed;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Begins afresh, as happens before each test. Events that are still unhandled are dropped. */
    public void reset() {
        app.reset();
    }

    private <T> List<T> contents(String kind, String name, Class<T> type) {
        awaitHandled();
        return app.contents(kind, name).stream().map(body -> decode(body, type)).toList();
    }

    private <T> T decode(byte[] body, Class<T> type) {
        try {
            return type == byte[].class
                    ? type.cast(body)
                    : type == String.class ? type.cast(new String(body, UTF_8)) : json.readValue(body, type);
        } catch (IOException e) {
            throw new AssertionError("An output is no " + type.getSimpleName() + ": " + e.getMessage(), e);
        }
    }
}
