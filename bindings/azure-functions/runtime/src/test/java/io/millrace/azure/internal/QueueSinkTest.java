package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.millrace.access.internal.Access;
import io.millrace.spi.Sink;
import io.millrace.store.internal.StorageAccount;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueSinkTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"01", "6100", "efbfbf", "ff"})
    void whatNoRequestCouldCarryIsRefusedRatherThanTriedForEver(String hex) {
        assertThatThrownBy(() -> write(HexFormat.of().parseHex(hex)))
                .isInstanceOf(Sink.Unwritable.class)
                .hasMessageContaining("base64");
    }

    @Test
    void anyOtherTextGoesAsItIs() {
        write("é\t<\uFFFD>\r\n".getBytes(UTF_8));

        assertThat(folder.resolve("queues/orders"))
                .isDirectoryContaining(file -> contentOf(file.toFile(), UTF_8).equals("é\t<\uFFFD>\r\n"));
    }

    private void write(byte[] body) {
        QueueSink sink =
                new QueueSink(new StorageAccount("storage", "file:" + folder, Access.DEFAULT), false, Runnable::run);
        sink.write(List.of(sink.message("orders", "0", body)))
                .toCompletableFuture()
                .join();
    }
}
