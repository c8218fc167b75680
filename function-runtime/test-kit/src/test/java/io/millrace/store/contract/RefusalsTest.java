package io.millrace.store.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.millrace.access.internal.Access;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.StorageErrors;
import io.millrace.testing.internal.Azurite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that Azure gives and Azurite does not. */
class RefusalsTest {
    private HttpServer service;

    @AfterEach
    void stop() {
        service.stop(0);
    }

    @Test
    void aNameThatIsRefusedWithNoErrorCodeCanNeverBeWritten() throws IOException {
        Blobs blobs = answering(400, Map.of("Content-Type", "text/html"));

        assertThatThrownBy(() -> blobs.put("box/\uE000", BinaryData.fromString("x"), null))
                .isInstanceOf(Blobs.Refused.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BlobImmutableDueToPolicy", "BlobImmutableDueToLegalHold", "BlobAlreadyExists"})
    void inAWriteOnceContainerTheSameContentCountsAsWrittenAndOtherContentNeverCanBe(String code) throws IOException {
        Blobs blobs = serving(exchange -> {
            exchange.getRequestBody().readAllBytes();
            if (exchange.getRequestMethod().equals("PUT")) {
                exchange.getResponseHeaders().add("x-ms-error-code", code);
                exchange.sendResponseHeaders(409, -1);
            } else {
                Map.of("ETag", "\"1\"", "Content-Range", "bytes 0-3/4", "x-ms-blob-type", "BlockBlob")
                        .forEach(exchange.getResponseHeaders()::add);
                exchange.sendResponseHeaders(206, 4);
                exchange.getResponseBody().write("same".getBytes(UTF_8));
            }
            exchange.close();
        });

        blobs.put("box/a", BinaryData.fromString("same"), null);
        assertThatThrownBy(() -> blobs.put("box/a", BinaryData.fromString("else"), null))
                .isInstanceOf(Blobs.Refused.class)
                .hasMessageContaining("other content");
    }

    @Test
    void aContainerThatIsBeingDeletedIsNoFaultOfOneBlob() throws IOException {
        Blobs blobs = answering(409, Map.of("x-ms-error-code", "ContainerBeingDeleted"));

        assertThatThrownBy(() -> blobs.version("box/a")).isInstanceOf(StorageErrors.Outage.class);
    }

    private Blobs answering(int status, Map<String, String> headers) throws IOException {
        return serving(exchange -> {
            headers.forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
    }

    private Blobs serving(HttpHandler handler) throws IOException {
        service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        service.createContext("/", handler);
        service.start();
        return new StorageAccount(
                        "storage", Azurite.connectionString(service.getAddress().getPort()), Access.DEFAULT)
                .blobs();
    }
}
