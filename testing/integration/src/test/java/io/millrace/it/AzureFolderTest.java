package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.CosmosServer;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Apps as Azure's plugin lays them out, under {@code millrace run}. */
class AzureFolderTest extends AzureFolders {
    @Test
    void anAppWithEveryKindOfFunctionRunsOnItsOwnOldLibraries() throws Exception {
        CosmosServer cosmos = owned(CosmosServer.start(folder, 25));
        Map<String, String> settings = Map.of(
                "ShopCosmos", cosmos.connectionString(),
                "JAVA_TOOL_OPTIONS", cosmos.trust(),
                "MILLRACE_HTTP_KEYS_PLACE", "old-key,new-key",
                "MILLRACE_HTTP_ADMIN_KEY", "admin-key",
                "MILLRACE_HTTP_MAX_BODY_SIZE", "1M",
                "MILLRACE_HTTP_REQUEST_TIME", "2s");
        Child runner = runFolder(SHOP, settings);

        assertThat(get("/api/libraries?code=admin-key"))
                .isEqualTo("200 gson-2.9.0.jar jackson-2.13.5 azure-core-1.24.1 quarkus-unseen");
        assertThat(get("/api/libraries", "x-functions-key", "new-key")).startsWith("401");
        assertThat(request("POST", "/api/orders", order(1)).statusCode()).isEqualTo(401);
        HttpResponse<String> placed = request("POST", "/api/orders", order(1), "x-functions-key", "new-key");
        assertThat(placed.statusCode() + " " + placed.body()).isEqualTo("202 " + order(1));
        assertThat(tail("orders")).as("the output is there before the reply").containsExactly(order(1));
        eventually(
                () -> get(placed.headers().firstValue("Location").orElseThrow()).equals("200 1 costs 100"));
        assertThat(cosmos.process().lines()).filteredOn("answered 429"::equals).hasSize(25);

        assertThat(get("/api/orders/c-1/one")).startsWith("404 No function");

        badRequestsAreRefusedAndHoldNothingUp();
        send(Stream.of("{\"id\":\"bad\",\"customer\":\"c-0\"}"), "orders");
        runner.awaitLine("has moved to the queue parcels-poison");
        assertThat(notes("ship")).filteredOn(line -> line.contains("bad")).hasSize(3);
        eventually(() -> notes("sweep").size() > 2);

        assertThat(runner.output())
                .contains("Accepting at the level FINE")
                .doesNotContain("Shipping at the level INFO", "has a bug", "Unrecognized");
        Map<String, String> operators = new HashMap<>(settings);
        operators.put("OrdersHub", connection);
        assertThat(command(operators, "status", SHOP).succeeded())
                .contains(
                        "shop: 1 instance",
                        "ship on queue parcels: backlog 0",
                        "sweep on timer */2 * * * * *: next at",
                        "place on http POST /api/orders",
                        "ship has given up on 1 message");
        assertThat(command(operators, "doctor", SHOP).succeeded())
                .contains("The app accepts its settings", "Queue parcels");
        command(operators, "pause", "Place", "--app", SHOP, "--yes").succeeded();
        assertThat(request("POST", "/api/orders?code=old-key", order(2)).statusCode())
                .isEqualTo(503);
    }

    @Test
    @Tag("tools")
    void anAppInKotlinRunsOnceTheFunctionsThatCannotAreLeftOut() throws Exception {
        Child refused = command(Map.of(), "run", folderOf("kotlin-app"));
        assertThat(refused.awaitExit()).isOne();
        assertThat(refused.output())
                .contains(
                        "Bill (@ServiceBusQueueTrigger), Import (@BlobTrigger). To run the others, set MILLRACE_AZURE_FUNCTIONS_EXCLUDE=Bill,Import");

        Child runner = runFolder(folderOf("kotlin-app"), Map.of("MILLRACE_AZURE_FUNCTIONS_EXCLUDE", "Bill,Import"));
        send(Stream.of("{\"id\":\"m-1\",\"value\":1.5}"), "readings");

        assertThat(List.of(get("/hello/w%C3%B6rld+1"), get("/hello")))
                .containsExactly("200 GET hello, wörld+1", "200 GET hello, whoever");
        eventually(() -> tail("doubled").equals(List.of("{\"id\":\"m-1\",\"value\":3.0}")));
        eventually(() -> Files.exists(folder.resolve(".millrace/storage/cosmos/meters/readings/m-1.json")));
        assertThat(runner.output()).doesNotContain("WARN");
    }

    @Test
    @Tag("tools")
    void anAppOnSpringCloudFunctionRuns() throws Exception {
        runFolder(folderOf("spring-app"), Map.of("GREETING", "Good day"));
        send(Stream.of("hub"), "names");

        assertThat(get("/api/ask?name=web")).isEqualTo("200 Good day, web");
        eventually(() -> tail("greetings").equals(List.of("Good day, hub")));
    }

    @Test
    @Tag("tools")
    void itsImageHasNoLocalSettingsAndAFunctionWithNoKeySetAnswers401() throws Exception {
        Images images = new Images(this);
        images.build(
                "shop",
                "deploy/images/azure.Containerfile",
                Path.of(SHOP),
                "--build-context",
                "millrace=" + unpackedArchive().resolve("azure"));
        startHub("orders:1");
        Child container = images.run(
                "shop",
                "shop",
                List.of(),
                Map.of(
                        "OrdersHub",
                        connection,
                        "AzureWebJobsStorage",
                        "file:/tmp/storage",
                        "ShopCosmos",
                        "file:/tmp/storage",
                        "SWEEP_SCHEDULE",
                        "0 0 0 1 1 *",
                        "QUARKUS_HTTP_HOST",
                        "127.0.0.1",
                        "QUARKUS_HTTP_PORT",
                        "0",
                        "MILLRACE_HTTP_PORT",
                        "0"),
                Map.of());
        port = functionPort(container);
        send(Stream.of(order(3)), "orders");

        eventually(() -> get("/api/orders/c-3/3").equals("200 3 costs 300"));
        assertThat(get("/api/orders/c-4/4")).isEqualTo("404 No order 4");
        assertThat(request("POST", "/api/orders?code=", order(1)).statusCode()).isEqualTo(401);
        assertThat(container.output())
                .contains("place needs a key, and none is set")
                .doesNotContain("[aot");
        assertThat(folder.resolve("images/shop/rootfs/function"))
                .isDirectoryContaining("glob:**/host.json")
                .isDirectoryNotContaining("glob:**/local.settings.json");
    }

    private void badRequestsAreRefusedAndHoldNothingUp() throws Exception {
        String post = "POST /api/orders?code=new-key HTTP/1.1\r\nHost: localhost\r\n";
        Map<String, Integer> expected = Map.of(
                post,
                408,
                post + "Content-Length: 100\r\n\r\n{",
                408,
                post + "Content-Length: 2000000\r\n\r\n",
                413,
                post + "Transfer-Encoding: chunked\r\n\r\n100001\r\n" + "x".repeat(0x100001),
                413,
                post + "Transfer-Encoding: chunked\r\n\r\nzz\r\n",
                400,
                post + "Content-Length: 3\r\n\r\n{,}",
                400,
                post + "Big: " + "x".repeat(40_000) + "\r\n\r\n",
                431,
                "GET /api/orders/%zz/1 HTTP/1.1\r\nHost: localhost\r\n\r\n",
                400,
                "no request at all\r\n\r\n",
                400);
        Map<String, Socket> sockets = new HashMap<>();
        for (String text : expected.keySet()) {
            sockets.put(text, owned(new Socket(InetAddress.getLoopbackAddress(), port)));
            sockets.get(text).getOutputStream().write(text.getBytes(UTF_8));
        }
        send(IntStream.range(10, 210).mapToObj(AzureFolders::order), "orders");
        eventually(() ->
                notes("ship").stream().filter(line -> line.contains("ended")).count() == 201);
        for (String text : expected.keySet()) {
            sockets.get(text).setSoTimeout(60_000);
            assertThat(new String(sockets.get(text).getInputStream().readNBytes(12), UTF_8))
                    .as(text.substring(0, Math.min(text.length(), 100)))
                    .endsWith(" " + expected.get(text));
        }
    }
}
