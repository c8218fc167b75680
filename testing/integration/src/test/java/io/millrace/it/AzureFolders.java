package io.millrace.it;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What tests share that run the apps of testing/azure-apps from their folders. */
abstract class AzureFolders extends Deployment {
    static final String SHOP = folderOf("shop");

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    int port;

    static String folderOf(String app) {
        return Child.inProject("testing/azure-apps/" + app + "/target/azure-functions/" + app);
    }

    /** The archive's command, in the test's folder. */
    Child command(Map<String, String> settings, String... arguments) throws IOException {
        Map<String, String> environment = new HashMap<>(settings);
        environment.putAll(Map.of("SHOP_FOLDER", folder.toString(), "JAVA_HOME", System.getProperty("java.home")));
        environment.merge("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1", (own, quick) -> own + " " + quick);
        return app(Child.start(
                folder,
                environment,
                Stream.concat(
                                Stream.of(unpackedArchive()
                                        .resolve("bin/millrace")
                                        .toString()),
                                Stream.of(arguments))
                        .toList()));
    }

    Child runFolder(String app, Map<String, String> settings) throws IOException {
        Child runner = command(settings, "run", app, "--port", "0", "--http-port", "0");
        connection = runner.awaitLine("^MILLRACE_CONNECTION=(.*)").group(1);
        port = functionPort(runner);
        return runner;
    }

    static int functionPort(Child process) {
        return Integer.parseInt(process.awaitLine("HTTP functions are at http://127.0.0.1:(\\d+)")
                .group(1));
    }

    /** Gives the status and the body. */
    String get(String path, String... headers) throws IOException, InterruptedException {
        HttpResponse<String> response = request("GET", path, "", headers);
        return response.statusCode() + " " + response.body().strip();
    }

    HttpResponse<String> request(String method, String path, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(2))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** The lines that one of the shop's chores has left. */
    List<String> notes(String chore) throws IOException {
        return Files.exists(folder.resolve(chore)) ? Files.readAllLines(folder.resolve(chore)) : List.of();
    }

    static String order(int id) {
        return "{\"id\":\"%d\",\"customer\":\"c-%d\",\"total_cents\":%d}".formatted(id, id % 7, 100 * id);
    }
}
