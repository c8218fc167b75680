package io.millrace.it;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Certificate;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.FakeEntra;
import io.millrace.testing.internal.Tunnel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every secret here has one word in it, and that word must turn up nowhere. */
class SecretsTest extends Deployment {
    private static final String WORD = "hunter2";
    private static final String KEY = Base64.getEncoder().encodeToString(("a key, " + WORD).getBytes(UTF_8));
    private static final String MISPLACED = "Endpoint=sb://localhost;SharedAccessKeyName=a;SharedAccessKey=" + WORD;

    private final List<String> seen = new ArrayList<>();
    private Map<String, String> working;
    private List<Map<String, String>> broken;

    @BeforeEach
    void plant() throws Exception {
        Certificate certificate = Certificate.forHost("localhost", folder);
        FakeEntra entra = owned(new FakeEntra(certificate));
        startHubFrom(
                "{\"rules\": [{\"name\": \"own\", \"key\": \"right-" + WORD
                        + "\", \"rights\": [\"Manage\"]}], \"hubs\": [{\"name\": \"positions\"}, {\"name\": \"crossings\"}, {\"name\": \"permits\"}, {\"name\": \"alarms\"}]}");
        connection = connection.replace("YOUR_KEY", "right-" + WORD);
        useAzurite();
        working = new HashMap<>(entra.authority());
        working.putAll(Map.of(
                "MILLRACE_CONNECTION", connection,
                "MILLRACE_STORAGE", storage,
                "MILLRACE_CONNECTIONS_OTHER", MISPLACED,
                "MILLRACE_TRUST_STORE", certificate.certificatePem().toString(),
                "MILLRACE_TRUST_STORE_PASSWORD", WORD,
                "AZURE_CLIENT_SECRET", "wrong-" + WORD));
        String address = connection.replaceFirst("Endpoint=sb://([^;]+).*", "$1;UseDevelopmentEmulator=true");
        broken = List.of(
                Map.of(
                        "MILLRACE_CONNECTION",
                        connection.replace("right-", "wrong-"),
                        "MILLRACE_STORAGE",
                        storage.replace(Azurite.KEY, KEY)),
                Map.of(
                        "MILLRACE_CONNECTION",
                        address,
                        "MILLRACE_STORAGE",
                        owned(Azurite.withEntra(certificate)).url()),
                Map.of(
                        "MILLRACE_CONNECTION",
                        address + ";ClientSecret=own-" + WORD,
                        "MILLRACE_STORAGE",
                        storage.replaceFirst(".*BlobEndpoint=([^;]+);", "$1?sv=2020-02-10&sig=" + WORD)),
                Map.of(
                        "MILLRACE_PROXY",
                        "http://user:" + WORD + "@127.0.0.1:" + owned(Tunnel.proxy("user", "other")).port),
                Map.of("MILLRACE_TRUST_STORE", certificate.file().toString()),
                Map.of("MILLRACE_CONNECTION", WORD),
                Map.of("MILLRACE_CONNECTION", "Endpoint=sb://a b" + WORD),
                Map.of(
                        "MILLRACE_CONNECTION",
                        address + ";SharedAccessSignature=SharedAccessSignature sr=a&se=1&skn=own&sig=" + WORD),
                Map.of("MILLRACE_PROXY", "user:" + WORD + " @proxy"),
                Map.of("MILLRACE_STORAGE", MISPLACED),
                Map.of("MILLRACE_STORAGE_CONTAINER", MISPLACED),
                Map.of("MILLRACE_TRANSPORT", MISPLACED),
                Map.of("MILLRACE_TRUST_STORE", MISPLACED));
    }

    @AfterEach
    void search() {
        seen.add(hub.output());
        assertThat(seen).allSatisfy(text -> assertThat(text).doesNotContain(WORD, KEY, Azurite.KEY, "eyJ"));
    }

    @Test
    void noFailureOfACommandOrAnAppQuotesASecret() {
        for (Map<String, String> fault : broken) {
            variables.clear();
            variables.putAll(working);
            variables.putAll(fault);
            Ran doctor = run("", "doctor", jarOf("examples/geofence"));
            assertThat(doctor.exitCode()).as(doctor.output()).isOne();
            seen.addAll(List.of(
                    doctor.output(),
                    run("", "status").output(),
                    run("event", "send", "positions").output()));
        }
        for (Map<String, String> fault : broken.subList(0, 6)) {
            Map<String, String> settings = new HashMap<>(working);
            settings.putAll(fault);
            Child app = startApp("examples/geofence", settings);
            if (broken.indexOf(fault) < 4) {
                int port = portOf(app);
                eventually(() -> page(port, "/q/health/well").contains("fault 1"));
                seen.addAll(List.of(page(port, "/q/health"), page(port, "/q/metrics")));
                app.close();
            }
            assertThat(app.awaitExit()).isNotZero();
            seen.add(app.output());
        }
    }

    @Test
    void norDoesAnythingOfARunningAppWithDeadLettersAndALostHub() throws IOException {
        Child runner = app(Child.java(
                working,
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "run",
                jarOf("examples/geofence"),
                "--port",
                "0",
                "--min",
                "1"));
        int console =
                Integer.parseInt(runner.awaitLine("The console is at .*:(\\d+)").group(1));
        int app = portOf(runner);
        send(Stream.of("no position"), "positions");
        eventually(() -> status().path("deadLetters").asInt() == 1);
        hub.close();
        eventually(() -> page(app, "/q/health/well").contains("fault 1")
                && millrace("status").contains("failing"));

        seen.addAll(List.of(
                page(console, "/overview"),
                page(console, "/metrics"),
                page(app, "/q/health"),
                page(app, "/q/metrics"),
                millrace("status", "--json"),
                runner.output()));
        List<String> arguments = Stream.concat(
                        Stream.of(runner.handle()), runner.handle().descendants())
                .map(process -> process.info().commandLine().orElseThrow())
                .toList();
        assertThat(arguments).hasSize(2);
        seen.addAll(arguments);
        Store store = Stores.open(Settings.of(working), Access.DEFAULT);
        List<Entry> records = Stream.concat(store.list("_millrace/").stream(), store.list("localhost/").stream())
                .toList();
        assertThat(records).anyMatch(record -> record.name().contains("dead-letters"));
        for (Entry record : records) {
            seen.add(record + new String(store.body(record.name()).orElse(new byte[0]), UTF_8));
        }
    }

    private static String page(int port, String path) {
        return given().baseUri("http://127.0.0.1").port(port).get(path).asString();
    }
}
