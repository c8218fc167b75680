package io.millrace.appsettings.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.access.internal.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionAppTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Hub=plain, AzureWebJobsHub=prefixed                                   | prefixed
            Hub=plain, ConnectionStrings__Hub=section                             | section
            Hub=plain, Hub__fullyQualifiedNamespace=host                          | plain
            Hub__fullyQualifiedNamespace=host, Hub__credential=managedidentity, Hub__clientId=id | host;Authentication=managedidentity;ClientId=id
            Hub:fullyQualifiedNamespace=host, Hub:tenantId=t, Hub:clientSecret=s  | host;TenantId=t;ClientSecret=s
            Hub__accountName=name                                                 | https://name.blob.core.windows.net
            Hub__accountName=name, Hub__blobServiceUri=b, Hub__queueServiceUri=q  | b;QueueEndpoint=q
            """)
    void aConnectionIsFoundAsAzureFindsIt(String variables, String connection) {
        assertThat(app(variables).get("millrace.connections.Hub")).contains(connection);
    }

    @Test
    void checkpointsAreWhereAzureKeptThemUnlessAStorageOfOurOwnIsSet() {
        assertThat(app("AzureWebJobsStorage=account").get("millrace.storage")).contains("account");
        assertThat(app("AzureWebJobsStorage=account").get("millrace.storage-container"))
                .contains("azure-webjobs-eventhub");
        assertThat(app("AzureWebJobsStorage=account, MILLRACE_STORAGE=ours").get("millrace.storage-container"))
                .isEmpty();
    }

    @Test
    void hostJsonTunesEachFunctionAndVariablesOverrideIt() throws IOException {
        HostJson host = HostJson.read(Files.writeString(folder.resolve("host.json"), """
                \uFEFF{"version": "2.0", "functions": ["A"], "FunctionTimeout": "1.00:00:01.5", // a comment\r
                 "extensions": {"eventhubs": {"eventProcessorOptions": {"maxBatchSize": 7}, "prefetchCount": 3, "minEventBatchSize": 9,
                  "initialOffsetOptions": {"type": "fromEnqueuedTime", "enqueuedTimeUtc": "2026-01-31T08:00:00"}}},}"""));
        Settings built = Settings.of(host.settings()).or(Settings.of(Map.of(FunctionApp.nameSetting("do-it"), "DoIt")));
        FunctionApp plain = new FunctionApp(built);
        FunctionApp overridden = new FunctionApp(Settings.of(Map.of(
                        "AzureFunctionsJobHost__extensions__eventHubs__maxEventBatchSize",
                        "9",
                        "AzureWebJobs.DoIt.Disabled",
                        "true"))
                .or(built));

        assertThat(host.functions()).containsExactly("A");
        assertThat(host.settings()).containsEntry(HostJson.IGNORED, "extensions:eventhubs:prefetchCount");
        assertThat(Stream.of("timeout", "batch.max-size", "start", "batch.max-wait", "enabled")
                        .map(key -> plain.get("millrace.functions.do-it." + key).orElse("-")))
                .containsExactly("86401500ms", "7", "2026-01-31T08:00:00Z", "-", "-");
        assertThat(plain.idleKeys()).containsExactly("extensions:eventHubs:minEventBatchSize");
        assertThat(Stream.of("batch.max-size", "batch.max-wait", "enabled")
                        .map(key -> overridden
                                .get("millrace.functions.do-it." + key)
                                .orElse("-")))
                .containsExactly("9", "60000ms", "false");
        assertThat(overridden.get("millrace.functions.ours.timeout")).isEmpty();
    }

    @Test
    void localSettingsGoUnderTheEnvironmentAndAMistakeQuotesNoValue() throws IOException {
        Path file = Files.writeString(
                folder.resolve(LocalSettings.FILE),
                "{\"Values\": {\"A\": \"file\", \"B\": 2}, \"Host\": {\"CORS\": \"*\"}}");
        assertThat(LocalSettings.addedTo(Map.of("A", "set"), folder)).isEqualTo(Map.of("A", "set", "B", "2"));

        Files.writeString(file, "{\"Values\": {\"A\": hunter2}}");
        assertThatThrownBy(() -> LocalSettings.in(folder))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
        Files.writeString(file, "{\"IsEncrypted\": true}");
        assertThatThrownBy(() -> LocalSettings.in(folder)).hasMessageContaining("func settings decrypt");
    }

    private static FunctionApp app(String variables) {
        return new FunctionApp(Settings.of(Stream.of(variables.split(", "))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
    }
}
