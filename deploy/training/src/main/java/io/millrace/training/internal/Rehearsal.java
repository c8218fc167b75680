package io.millrace.training.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.functions.internal.Payloads;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.host.internal.Host;
import io.millrace.host.internal.HostOptions;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.source.internal.HubSink;
import io.millrace.source.internal.HubSource;
import io.millrace.spi.FunctionContext;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import io.millrace.store.internal.Stores;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a host with a function that only parses, and makes each kind of storage request once. */
public final class Rehearsal implements Callable<Boolean> {
    private static final String KEY = "SharedAccessKeyName=training;SharedAccessKey=training";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A body such as functions take. */
    public record Sample(String name, double value) {}

    @Override
    public Boolean call() throws IOException {
        try (EventLoop loop = new EventLoop()) {
            int hubPort = StandInHub.serve(loop);
            useStorage(loop);
            host(loop, client(loop, hubPort, ";UseDevelopmentEmulator=true"));
            // The stand-in speaks no TLS, but most of the code for it has run by the time that this is plain.
            client(loop, hubPort, "")
                    .hub("training")
                    .handle((hub, refused) -> true)
                    .join();
            return true;
        }
    }

    private static HubClient client(EventLoop loop, int port, String options) {
        return new HubClient(
                loop,
                ConnectionString.parse("training", "Endpoint=sb://localhost:" + port + ";" + KEY + options),
                ClientOptions.named("training", Access.DEFAULT));
    }

    private static void host(EventLoop loop, HubClient client) {
        ObjectMapper json = new ObjectMapper();
        FunctionContext.Reader samples = new BodyFormat(json, List.of()).reader(Sample.class);
        HubSink sink = new HubSink(client, "training");
        CompletableFuture<Void> called = new CompletableFuture<>();
        Handler handler = call -> {
            call.emit(
                    sink,
                    sink.item(
                            "key",
                            Payloads.of(samples.read(call.events().getFirst().body()), json),
                            Map.of()));
            called.complete(null);
            return called;
        };
        Host host = new Host(
                Environment.real(
                        loop, new MemoryStore(InstantSource.system()), Thread::startVirtualThread, Timings.USUAL),
                Engine.create(loop, 4 << 20, 4 << 20, new SplittableRandom()),
                new HostOptions("training", "training", "training", PATIENCE),
                List.of(HostedFunction.plain(
                        FunctionPolicy.plain("training"),
                        new HubSource(client, "training", "$Default", true).asLog("", ""),
                        handler)));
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
