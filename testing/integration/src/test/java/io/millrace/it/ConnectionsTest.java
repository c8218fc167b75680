package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Certificate;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.FakeEntra;
import io.millrace.testing.internal.Tunnel;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Entra ID, TLS, WebSockets and proxies. Every endpoint, the identity's too, is on loopback. */
class ConnectionsTest extends Deployment {
    private Certificate certificate;
    private FakeEntra entra;

    @BeforeEach
    void startAHubThatTakesJwts() throws Exception {
        certificate = Certificate.forHost("localhost", folder);
        entra = owned(new FakeEntra(certificate));
        variables.putAll(certificate.asTrustSettings());
        startHubFrom("""
                {"tls": {"certificate": "%s", "key": "%s"}, "tokenKey": "%s",
                 "hubs": [{"name": "readings"}, {"name": "alerts"}, {"name": "notes"}, {"name": "copies"}]}""".formatted(
                        certificate.certificatePem(),
                        certificate.keyPem(),
                        Certificate.pem(
                                folder.resolve("issuer.pem"),
                                "PUBLIC KEY",
                                entra.publicKey().getEncoded())));
    }

    @Test
    void aManagedIdentityKeepsAFunctionRunningOverTlsThroughSeveralTokenExpiries() {
        Map<String, String> settings = new HashMap<>(entra.managedIdentity());
        settings.put("MILLRACE_CONNECTION", amqpAddress() + ";ClientId=user-assigned");

        assertRunsWithNoGap(settings);

        assertThat(entra.requests()).allMatch(request -> request.contains("client_id=user-assigned"));
    }

    @Test
    void aServicePrincipalDoesTheSameOverWebSocketsWithHubStorageAndEntraBehindAProxy() {
        Tunnel proxy = owned(Tunnel.proxy("user", "p@ss"));
        Azurite azurite = owned(Azurite.withEntra(certificate));
        Map<String, String> settings = new HashMap<>(entra.authority());
        settings.putAll(Map.of(
                "AZURE_CLIENT_SECRET",
                FakeEntra.SECRET,
                "MILLRACE_CONNECTION",
                "localhost:" + httpPort(),
                "MILLRACE_STORAGE",
                azurite.url(),
                "MILLRACE_PROXY",
                "http://user:p%40ss@127.0.0.1:" + proxy.port));

        assertRunsWithNoGap(settings);

        assertThat(proxy.reached).hasSize(3).contains(httpPort(), azurite.port());
    }

    @Test
    void theDoctorSignsInAsAWorkloadIdentity() throws IOException {
        variables.putAll(entra.authority());
        variables.put(
                "AZURE_FEDERATED_TOKEN_FILE",
                Files.writeString(folder.resolve("token"), FakeEntra.ASSERTION).toString());
        send(hotReadings(0, 10), "readings");
        connection = amqpAddress();

        assertThat(millrace("doctor", jarOf("examples/thermostat")))
                .contains("It would read 10 events", "The hub 'alerts' at localhost", "No problems.");
        assertThat(entra.requests()).anyMatch(request -> request.contains(FakeEntra.ASSERTION));
    }

    @Test
    void anAppsOwnCredentialNeedsItsRoleOnTheHubAndNotOnlyOnTheGroup() throws IOException {
        Function<String, String> token = scope -> entra.jwt(
                FakeEntra.HUBS,
                "Azure Event Hubs Data Receiver",
                scope,
                Instant.now().plusSeconds(600));
        send(Stream.of("{\"key\":\"a\",\"number\":1}"), "notes", "--key", "a");
        Map<String, String> settings = new HashMap<>(entra.managedIdentity());
        settings.putAll(certificate.asTrustSettings());
        settings.putAll(Map.of(
                "TOKEN_FILE",
                        Files.writeString(folder.resolve("token"), token.apply("notes/consumergroups/$default"))
                                .toString(),
                "MILLRACE_CONNECTION", amqpAddress(),
                "MILLRACE_CONNECTIONS_ARCHIVE", "file:" + folder));

        try (Child refused = startBound("archive", settings)) {
            refused.awaitLine("A role on a consumer group alone");
        }

        Files.writeString(folder.resolve("token"), token.apply("notes"));
        startBound("archive", settings);

        eventually(() -> Files.exists(folder.resolve("archive/notes/a/1.json")));
        assertThat(entra.requests()).isEmpty();
    }

    @Test
    void aWrongCertificateOrHostNameIsRefusedOnEveryTransport() throws Exception {
        Certificate elsewhere = Certificate.forHost("elsewhere.invalid", folder);
        variables.put("MILLRACE_TRUST_STORE", elsewhere.certificatePem().toString());
        assertRefused("certification path");

        hub.close();
        startHubFrom("{\"tls\": {\"certificate\": \"%s\", \"key\": \"%s\"}}"
                .formatted(elsewhere.certificatePem(), elsewhere.keyPem()));
        assertRefused("matching localhost");
        variables.put(
                "MILLRACE_STORAGE",
                "https://127.0.0.1:" + owned(Azurite.withEntra(elsewhere)).port() + "/millrace?sig=any");
        assertThat(run("", "status").output()).contains("The certificate of");
    }

    @Test
    void anIotHubsBuiltInEndpointNamesItsHubItself() {
        connection += ";EntityPath=readings";
        send(Stream.of("from a device"), "");

        assertThat(tail("")).containsExactly("from a device");
    }

    private void assertRefused(String reason) {
        for (String address : List.of(
                connection, connection.replaceFirst(":\\d+;", ":" + httpPort() + ";TransportType=AmqpWebSockets;"))) {
            variables.put("MILLRACE_CONNECTION", address);
            assertThat(run("", "tail", "readings", "--no-follow").output()).contains("Cannot connect", reason);
        }
    }

    private void assertRunsWithNoGap(Map<String, String> settings) {
        settings.putAll(certificate.asTrustSettings());
        Child app = startApp("examples/thermostat", settings);
        app.awaitLine("runs on 4 of 4");
        int linesAtStart = app.lines().size();
        AtomicInteger sent = new AtomicInteger();

        eventually(() -> {
            send(hotReadings(sent.get(), sent.addAndGet(50)), "readings");
            return entra.hasOutlived(4);
        });

        eventually(() -> tail("alerts").size() >= sent.get());
        assertThat(tail("alerts")).hasSize(sent.get()).doesNotHaveDuplicates();
        assertThat(app.lines().stream().skip(linesAtStart))
                .as("no link was lost, and no send was retried")
                .noneMatch(line -> line.contains("WARN") || line.contains("ERROR"));
    }

    private String amqpAddress() {
        return connection.replaceFirst("Endpoint=sb://([^;]+).*", "$1");
    }
}
