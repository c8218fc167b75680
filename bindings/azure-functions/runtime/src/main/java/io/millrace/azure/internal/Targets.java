package io.millrace.azure.internal;

import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.BlobSink;
import io.millrace.blob.internal.EventPath;
import io.millrace.blob.internal.Template;
import io.millrace.cosmos.internal.CosmosBindings;
import io.millrace.cosmos.internal.CosmosSink;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.Wiring;
import io.millrace.functions.internal.app.Storage;
import io.millrace.queue.internal.QueueBindings;
import io.millrace.queue.internal.QueueSink;
import io.millrace.queue.internal.QueueSource;
import io.millrace.spi.Binding;
import io.millrace.spi.Outlet;
import io.millrace.store.internal.Blobs;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the inputs and outputs of Azure's annotations lead. */
@Singleton
public class Targets {
    /** Takes the value that a call has left in one output. */
    interface Destination {
        void write(Call call, Incoming event, Object value) throws IOException;
    }

    /** Gives an input's content, or null if it is missing. It reads on every call, as Azure does. */
    interface Origin {
        byte @Nullable [] read(Incoming event) throws IOException;
    }

    private final BlobBindings blobs;
    private final QueueBindings queues;
    private final CosmosBindings cosmos;

    Targets(BlobBindings blobs, QueueBindings queues, CosmosBindings cosmos) {
        this.blobs = blobs;
        this.queues = queues;
        this.cosmos = cosmos;
    }

    Destination destination(Binding binding, Expressions expressions, Values values, Wiring wiring) {
        return switch (binding.kind()) {
            case Connections.KIND -> hub(binding, expressions, values, wiring);
            case QueueSource.KIND -> queue(binding, expressions, values);
            case CosmosBindings.KIND -> documents(binding, values);
            case HttpFunctions.KIND -> (call, event, value) -> call.reply(HttpResponse.reply(value, values));
            default -> blob(binding, expressions, values);
        };
    }

    Origin origin(Binding binding, Expressions expressions) {
        if (binding.kind().equals(CosmosBindings.KIND)) {
            return new DocumentInput(cosmos.sink(binding).container(), binding, expressions);
        }
        Blobs account = blobs.blobs(Storage.connection(binding));
        Template path = EventPath.template(binding, expressions.function());
        return event -> {
            try {
                return account.read(expressions.expand(path, event), blobs.sizeLimit(), BlobBindings.SIZE_SETTING);
            } catch (NoSuchFileException missing) {
                return null;
            }
        };
    }

    /** As in Azure, an event that a function sends has no key. */
    private static Destination hub(Binding binding, Expressions expressions, Values values, Wiring wiring) {
        Template name = Template.parse(binding.attribute("value"));
        Outlet fixed = name.expressions().isEmpty() ? wiring.outlet(binding) : null;
        return (call, event, value) -> {
            Outlet.Writer writer = (fixed != null
                            ? fixed
                            : wiring.outlet(named(binding, expressions.expand(name, event))))
                    .open(call, List.of(event));
            values.messages(value).forEach(message -> writer.add(null, message, Map.of()));
        };
    }

    private Destination queue(Binding binding, Expressions expressions, Values values) {
        QueueSink sink = queues.sink(binding);
        Template name = Template.parse(binding.attribute("value"));
        return (call, event, value) -> {
            String queue = expressions.expand(name, event);
            values.messages(value).forEach(message -> call.emit(sink, sink.message(queue, event, message.bytes())));
        };
    }

    private Destination documents(Binding binding, Values values) {
        CosmosSink sink = cosmos.sink(binding);
        return (call, event, value) ->
                values.messages(value).forEach(document -> call.emit(sink, CosmosSink.document(document.bytes())));
    }

    private Destination blob(Binding binding, Expressions expressions, Values values) {
        BlobSink sink = blobs.sink(Storage.connection(binding));
        Template path = EventPath.template(binding, expressions.function());
        return (call, event, value) ->
                call.emit(sink, new BlobSink.Blob(expressions.expand(path, event), values.one(value)));
    }

    private static Binding named(Binding binding, String hub) {
        if (!hub.matches("[\\w.-]+")) {
            throw new IllegalArgumentException("'" + hub + "' is no hub name.");
        }
        return binding.with("value", hub);
    }
}
