package io.millrace.azure.internal;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.blob.internal.BlobBindings;
import io.millrace.blob.internal.BlobSink;
import io.millrace.blob.internal.EventPath;
import io.millrace.blob.internal.Template;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.Wiring;
import io.millrace.functions.internal.app.Storage;
import io.millrace.spi.Binding;
import io.millrace.spi.Outlet;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where the inputs and outputs of Azure's annotations lead. */
@Singleton
public class Targets {
    public static final String QUEUE = "queue";

    /** Takes the value that a call has left in one output. */
    interface Destination {
        void write(Call call, Incoming event, Object value) throws IOException;
    }

    /** Gives a blob's content, or null if it is missing. */
    interface Origin {
        byte @Nullable [] read(Incoming event) throws IOException;
    }

    private final Storage storage;
    private final BlobBindings blobs;

    private final Map<String, QueueSink> queues = new ConcurrentHashMap<>();

    Targets(Storage storage, BlobBindings blobs) {
        this.storage = storage;
        this.blobs = blobs;
    }

    Destination destination(Binding binding, Expressions expressions, Wiring wiring) {
        return switch (binding.kind()) {
            case Connections.KIND -> hub(binding, expressions, wiring);
            case QUEUE -> queue(binding, expressions);
            default -> blob(binding, expressions);
        };
    }

    /** It reads on every call, as Azure does. */
    Origin origin(Binding binding, Expressions expressions) {
        Blobs account = blobs.blobs(storage(binding));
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
    private Destination hub(Binding binding, Expressions expressions, Wiring wiring) {
        Template name = Template.parse(binding.attribute("value"));
        Outlet fixed = name.expressions().isEmpty() ? wiring.outlet(binding) : null;
        return (call, event, value) -> {
            Outlet.Writer writer = (fixed != null
                            ? fixed
                            : wiring.outlet(named(binding, expressions.expand(name, event))))
                    .open(call, List.of(event));
            Values.messages(value).forEach(message -> writer.add(null, message, Map.of()));
        };
    }

    private Destination queue(Binding binding, Expressions expressions) {
        boolean base64 = !new FunctionApp(AppSettings.CURRENT)
                .host("extensions:queues:messageEncoding")
                .orElse("")
                .equalsIgnoreCase("none");
        QueueSink sink = queues.computeIfAbsent(
                storage(binding), connection -> new QueueSink(storage.account(connection), base64, blobs.writes()));
        Template name = Template.parse(binding.attribute("value"));
        return (call, event, value) -> {
            String queue = expressions.expand(name, event).toLowerCase(Locale.ROOT);
            if (!StorageAccount.isContainerName(queue)) {
                throw new IllegalArgumentException(
                        "'" + queue + "' is no queue name. It needs 3 to 63 letters, digits and single hyphens.");
            }
            Values.messages(value)
                    .forEach(message -> call.emit(sink, sink.message(queue, event.partition(), message.bytes())));
        };
    }

    private Destination blob(Binding binding, Expressions expressions) {
        BlobSink sink = blobs.sink(storage(binding));
        Template path = EventPath.template(binding, expressions.function());
        return (call, event, value) ->
                call.emit(sink, new BlobSink.Blob(expressions.expand(path, event), Values.one(value)));
    }

    private static Binding named(Binding binding, String hub) {
        if (!hub.matches("[\\w.-]+")) {
            throw new IllegalArgumentException("'" + hub + "' is no hub name.");
        }
        return binding.with("value", hub);
    }

    /** Where the app has no {@code AzureWebJobsStorage}, the account of the checkpoints stands in for it. */
    private static String storage(Binding binding) {
        String name = binding.attribute("connection");
        return name.equals(FunctionApp.STORAGE)
                        && AppSettings.CURRENT.get(Settings.connection(name)).isEmpty()
                ? ""
                : name;
    }
}
