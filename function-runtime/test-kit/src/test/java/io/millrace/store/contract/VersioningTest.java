package io.millrace.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.IndexedStore;
import io.millrace.store.internal.MemoryStore;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Azurite;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Azurite behind a relay that answers as an account with blob versioning does, once its listings have become hopeless. */
class VersioningTest {
    private static final String LIVE = "_millrace/live/app/";
    private static final byte[] EMPTY = {};

    @AutoClose
    static final Azurite AZURITE = Azurite.start();

    @AutoClose
    final HttpClient client = HttpClient.newHttpClient();

    private final String container = "c" + UUID.randomUUID();
    private HttpServer relay;
    private volatile boolean listingsFail;

    @BeforeEach
    void start() throws IOException {
        relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        relay.createContext("/", exchange -> {
            try (exchange) {
                if (listingsFail && exchange.getRequestURI().toString().contains("comp=list")) {
                    exchange.sendResponseHeaders(500, -1);
                } else {
                    pass(exchange);
                }
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        });
        relay.start();
    }

    @AfterEach
    void stop() {
        relay.stop(0);
    }

    @Test
    void membersComeAndGoWithNoListingAfterTheFirst() throws IOException {
        Store earlierRelease = open(AZURITE.connectionString());
        earlierRelease.create(LIVE + "member.old", Map.of(), EMPTY);
        Store first = throughTheRelay();
        first.create(LIVE + "member.a", Map.of(), EMPTY);
        assertThat(names(first)).containsExactly("member.a", "member.old");

        listingsFail = true;
        Store second = throughTheRelay();
        second.create(LIVE + "member.b", Map.of(), EMPTY);
        second.delete(LIVE + "member.old", Entry.ANY_VERSION);
        first.update(LIVE + "member.a", Map.of("beat", "2"), Entry.ANY_VERSION);
        assertThat(names(first)).containsExactly("member.a", "member.b");
        assertThat(second.list(LIVE).getFirst().metadata()).containsEntry("beat", "2");

        earlierRelease.create(LIVE + "member.old", Map.of(), EMPTY);
        assertThat(second.get(LIVE + "member.old")).isPresent();
        first.get(LIVE + "member.old");
        assertThat(names(second)).containsExactly("member.a", "member.b", "member.old");
        assertThat(first.advice()).anyMatch(advice -> advice.contains("versioning"));
    }

    @Test
    void aFolderThatOutgrowsItsIndexIsStillListedWhole() throws IOException {
        Store store = new IndexedStore(new MemoryStore(InstantSource.system()), () -> true, Runnable::run);
        for (int count = 1; count <= 200; count++) {
            store.create(LIVE + "x".repeat(60) + count, Map.of(), EMPTY);
            assertThat(store.list(LIVE)).hasSize(count);
        }
    }

    private void pass(HttpExchange exchange) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + AZURITE.port() + exchange.getRequestURI()))
                .version(HttpClient.Version.HTTP_1_1)
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!name.matches("(?i)host|connection|content-length|upgrade|http2-settings")) {
                request.header(name, values.getFirst());
            }
        });
        HttpResponse<byte[]> response = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        exchange.getResponseHeaders().putAll(response.headers().map());
        exchange.getResponseHeaders().remove("transfer-encoding");
        exchange.getResponseHeaders().add("x-ms-version-id", "2026-01-01T00:00:00.0000000Z");
        exchange.sendResponseHeaders(response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
        exchange.getResponseBody().write(response.body());
    }

    private static List<String> names(Store store) throws IOException {
        return store.list(LIVE).stream()
                .map(entry -> entry.name().substring(LIVE.length()))
                .toList();
    }

    private Store throughTheRelay() {
        return open(Azurite.connectionString(relay.getAddress().getPort()));
    }

    private Store open(String storage) {
        return Stores.open(
                Settings.of(Map.of(Stores.SETTING, storage, Stores.CONTAINER_SETTING, container)), Access.DEFAULT);
    }
}
