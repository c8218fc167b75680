package io.millrace.localhub.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.access.internal.Settings;
import io.millrace.localhub.internal.auth.Gate;
import io.millrace.localhub.internal.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    @TempDir
    Path folder;

    @Test
    void theEmulatorsFileGivesItsHubsAndGroupsAndItsKafkaPort() throws IOException {
        HubOptions options = read("""
                \uFEFF{"UserConfig": {"NamespaceConfig": [{"Type": "EventHub", "Name": "emulatorNs1", "Entities": [\r
                  {"Name": "eh1", "PartitionCount": "2", "ConsumerGroups": [{"Name": "cg1"}]}]}], "LoggingConfig": {"Type": "File"}}}""");

        assertThat(options.hubs())
                .isEqualTo(Map.of(
                        "eh1", new HubSettings(2, List.of("$Default", "cg1"), Optional.empty(), Optional.empty())));
        assertThat(options.listeners().kafkaPort()).hasValue(9092);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"iprule": []}                                                    | iprule is not known. Here there may be name,
            {"ipRules": [{"reject": "example.invalid"}]}                      | ipRules[0]: 'example.invalid' is neither
            {"rules": [{"name": "a", "key": "hunter2", "rights": ["Read"]}]}  | rules[0].rights must list
            {"rules": [{"name": "a", "key": hunter2}]}                        | is not JSON, or has a member twice: see line 1
            {"rules": [{"name": "a", "key": "${KEY}", "rights": ["send"]}]}   | ${KEY} is used, but is not set
            {"hubs": [{"name": "a"}, {"Name": "A"}]}                          | hubs[1].name is that of an earlier hub
            {"hubs": [{"name": "a", "partitions": 0}]}                        | hubs[0].partitions must be a number from 1 to 1024
            {"hubs": [{"name": "a", "capture": {"nameFormat": "{Year}"}}]}    | lacks {Namespace}
            {"hubs": [{"name": "a", "capture": {"notify": "a"}}]}             | must have another hub 'a'
            {"hubs": [{"name": "a", "capture": {"storage": "Key=hunter2"}}]}  | hubs[0].capture.storage is neither
            {"port": 1, "PORT": 2}                                            | PORT is there twice
            []                                                                | The whole file must be an object
            """)
    void aMistakeIsPlacedAndNoKeyIsShown(String json, String message) {
        assertThatThrownBy(() -> read(json)).hasMessageContaining(message).hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"tls\": {\"certificate\": \"a\", \"key\": \"b\"}",
                "\"rules\": [{\"name\": \"a\", \"key\": \"own\", \"rights\": [\"Manage\"]}]"
            })
    void listeningBeyondLoopbackTakesBothTlsAndKeysOfOnesOwn(String onlyOne) throws IOException {
        // An address for documentation, which no machine has, so nothing could listen even without the guard.
        HubOptions options = read("{\"address\": \"192.0.2.1\", " + onlyOne + "}");

        assertThatThrownBy(() -> LocalHub.start(folder, Map.of(), options))
                .hasMessageContaining("needs TLS and keys of your own");
    }

    @Test
    void rejectingEveryoneRejectsIpv6Too() throws IOException {
        Gate gate = read("{\"ipRules\": [{\"accept\": \"10.0.0.0/8\"}, {\"reject\": \"0.0.0.0/0\"}]}")
                .gate();

        gate.admit("10.1.2.3");
        assertThatThrownBy(() -> gate.admit("2001:db8::1")).hasMessageContaining("rejected by an IP rule");
    }

    private HubOptions read(String json) throws IOException {
        return ConfigFile.read(
                Files.writeString(folder.resolve("hub.json"), json), HubOptions.DEFAULTS, Settings.of(Map.of()));
    }
}
