package io.millrace.store.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Azurite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobStoreTest {
    @AutoClose
    static final Azurite AZURITE = Azurite.start();

    @Test
    void aWrongKeyIsNamedButNotShown() {
        String key = Base64.getEncoder().encodeToString("not the key".getBytes(UTF_8));
        Store store = open(AZURITE.connectionString().replaceAll("AccountKey=[^;]*", "AccountKey=" + key));

        assertThatThrownBy(() -> store.list("a/"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("Check the key in millrace.storage")
                .hasMessageNotContaining(key)
                .hasNoCause();
    }

    @Test
    void aMalformedSettingIsNamedButNotShown() {
        assertThatThrownBy(() -> open("AccountKey=hunter2"))
                .hasMessageContaining("file:DIR")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource({"503, ServerBusy", "404, ResourceNotFound"})
    void aWriteThatIsNotTakenIsAnErrorAndIsNotRepeated(int status, String code) throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer busy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        busy.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.getResponseHeaders().add("x-ms-error-code", code);
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        busy.start();
        try {
            Store store = open(Azurite.connectionString(busy.getAddress().getPort()));

            assertThatThrownBy(() -> store.create("a/b", Map.of(), new byte[0]))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(code);
            assertThat(requests).hasValue(1);
        } finally {
            busy.stop(0);
        }
    }

    private static Store open(String setting) {
        return Stores.open(Settings.of(Map.of(Stores.SETTING, setting)), Access.DEFAULT);
    }
}
