package io.millrace.eventhub.internal.training;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.api.Event;
import io.millrace.api.Ordering;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Backoff;
import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Handler;
import io.millrace.engine.internal.RetryPolicy;
import io.millrace.engine.internal.Sink;
import io.millrace.functions.internal.Payload;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.Host;
import io.millrace.processor.internal.HostOptions;
import io.millrace.processor.internal.HostedFunction;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.HubSink;
import io.millrace.processor.internal.env.HubSource;
import io.millrace.processor.internal.partition.PartitionObserver;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import io.millrace.store.internal.Stores;
import io.quarkus.arc.Arc;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Runs a host with a function that only parses, and makes each kind of storage request once. */
public final class Rehearsal {
    private static final String KEY = "SharedAccessKeyName=training;SharedAccessKey=training";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A body such as functions take. */
    record Sample(String name, double value) {}

    private Rehearsal() {}

    /** Returns the exit code. */
    public static int run(Executor userThreads) {
        try (EventLoop loop = new EventLoop()) {
            int hubPort = StandInHub.serve(loop);
            useStorage(loop);
            host(loop, client(loop, hubPort, ";UseDevelopmentEmulator=true"), userThreads);
            // The stand-in speaks no TLS, but most of the code for it has run by the time that this is plain.
            client(loop, hubPort, "")
                    .hub("training")
                    .handle((hub, refused) -> true)
                    .join();
            System.getLogger("io.millrace.host").log(Level.INFO, "The training run is complete.");
            return 0;
        } catch (IOException | RuntimeException failure) {
            System.getLogger("io.millrace.host").log(Level.ERROR, "The training run failed.", failure);
            return 1;
        }
    }

    private static HubClient client(EventLoop loop, int port, String options) {
        return new HubClient(
                loop,
                ConnectionString.parse("training", "Endpoint=sb://localhost:" + port + ";" + KEY + options),
                ClientOptions.named("training", Access.DEFAULT));
    }

    private static void host(EventLoop loop, HubClient client, Executor userThreads) {
        ObjectMapper json = Arc.container().instance(ObjectMapper.class).get();
        Sink sink = new HubSink(client, "training");
        CompletableFuture<Void> called = new CompletableFuture<>();
        Handler handler = call -> {
            Sample sample = json.readerFor(Sample.class)
                    .readValue(call.events().getFirst().body());
            call.emit(sink, "key", sink.encode("key", json.writeValueAsBytes(sample), Payload.JSON, Map.of()));
            called.complete(null);
            return called;
        };
        FunctionPolicy policy = new FunctionPolicy(
                "training",
                Ordering.PARTITION,
                Event::partitionKey,
                FunctionPolicy.Batching.SINGLE,
                1,
                0,
                PATIENCE,
                new RetryPolicy(1, Backoff.INFRASTRUCTURE, List.of(), List.of()));
        Host host = new Host(
                Environment.real(loop, new MemoryStore(InstantSource.system()), userThreads),
                new HostOptions("training", "training", 4 << 20, PATIENCE),
                List.of(new HostedFunction(
                        policy,
                        new Group("localhost", "training", "$Default"),
                        "",
                        new HubSource(client, "training", "$Default", true),
                        () -> handler,
                        Optional.empty(),
                        PartitionObserver.NONE,
                        HostedFunction.Settings.DEFAULTS)));
        host.start();
        called.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        host.health().join();
        host.stop().join();
    }

    private static void useStorage(EventLoop loop) throws IOException {
        int port = loop.vertx()
                .createHttpServer()
                .requestHandler(Rehearsal::answerAsStorage)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        Store store = Stores.open(
                Settings.of(Map.of(
                        Stores.SETTING,
                        "AccountName=training;AccountKey=dHJhaW5pbmc=;BlobEndpoint=http://127.0.0.1:" + port
                                + "/training")),
                Access.DEFAULT);
        store.create("a/b", Map.of("name", "value"), new byte[0]);
        store.update("a/b", Map.of("name", "value"), "1");
        store.get("a/b");
        store.get("a/missing");
        store.list("a/");
        store.delete("a/b", "1");
    }

    private static void answerAsStorage(HttpServerRequest request) {
        String date = "Thu, 01 Jan 2026 00:00:00 GMT";
        HttpServerResponse response = request.response()
                .putHeader("ETag", "\"1\"")
                .putHeader("Last-Modified", date)
                .putHeader("x-ms-meta-name", "value");
        if (request.uri().endsWith("missing")) {
            response.setStatusCode(404)
                    .putHeader("x-ms-error-code", "BlobNotFound")
                    .end();
        } else if (request.method().equals(HttpMethod.GET)) {
            response.putHeader("Content-Type", "application/xml")
                    .end(
                            "<EnumerationResults><Blobs><Blob><Name>a/b</Name><Properties><Last-Modified>" + date
                                    + "</Last-Modified><Etag>1</Etag><BlobType>BlockBlob</BlobType></Properties><Metadata><name>value</name></Metadata></Blob></Blobs><NextMarker/></EnumerationResults>");
        } else {
            boolean creates = request.headers().contains("x-ms-blob-type");
            response.setStatusCode(creates ? 201 : request.method().equals(HttpMethod.DELETE) ? 202 : 200)
                    .end();
        }
    }
}
