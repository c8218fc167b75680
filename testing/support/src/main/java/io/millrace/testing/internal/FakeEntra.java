package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Entra ID's token endpoint and a managed identity's, on loopback. It signs with a key of its own. */
public final class FakeEntra implements AutoCloseable {
    public static final String SECRET = "the-principals-secret";
    public static final String ASSERTION = "the-pods-own-token";
    public static final String HUBS = "https://eventhubs.azure.net";
    public static final String OWNER = "Azure Event Hubs Data Owner";

    private static final Duration HUB_TOKEN_LIFETIME = Duration.ofSeconds(6);

    private final KeyPair keys = newKeys();
    private final HttpsServer login;
    private final HttpServer managedIdentity;
    private final List<Instant> hubTokenExpiries = new CopyOnWriteArrayList<>();
    private final Set<String> requests = ConcurrentHashMap.newKeySet();

    public FakeEntra(Certificate certificate) throws IOException, GeneralSecurityException {
        KeyManagerFactory keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keyManagers.init(certificate.keyStore(), certificate.password().toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keyManagers.getKeyManagers(), null, null);
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        login = HttpsServer.create(anyPort, 0);
        login.setHttpsConfigurator(new HttpsConfigurator(tls));
        managedIdentity = HttpServer.create(anyPort, 0);
        for (HttpServer server : List.of(login, managedIdentity)) {
            server.createContext("/", this::answer);
            server.start();
        }
    }

    public PublicKey publicKey() {
        return keys.getPublic();
    }

    /** The variables that lead a service principal or a workload identity here. */
    public Map<String, String> authority() {
        return Map.of(
                "AZURE_AUTHORITY_HOST",
                "https://localhost:" + login.getAddress().getPort() + "/",
                "AZURE_TENANT_ID",
                "tenant",
                "AZURE_CLIENT_ID",
                "client");
    }

    /** The variables by which App Service and Container Apps offer a managed identity. With these set, no other endpoint is asked. */
    public Map<String, String> managedIdentity() {
        return Map.of(
                "IDENTITY_ENDPOINT",
                "http://127.0.0.1:" + managedIdentity.getAddress().getPort() + "/token",
                "IDENTITY_HEADER",
                "header");
    }

    /** Whether this many lifetimes have passed since the first token for Event Hubs was given out. */
    public boolean hasOutlived(int lifetimes) {
        return !hubTokenExpiries.isEmpty()
                && Instant.now()
                        .isAfter(hubTokenExpiries.getFirst().plus(HUB_TOKEN_LIFETIME.multipliedBy(lifetimes - 1)));
    }

    /** The query and form of each request. */
    public Set<String> requests() {
        return requests;
    }

    /** {@code scope} is the path in the namespace that the role is for. */
    public String jwt(String audience, String role, String scope, Instant expiry) {
        long issued = expiry.getEpochSecond() - 7200;
        String claims =
                "{\"aud\":\"%s\",\"iss\":\"https://sts.windows.net/tenant/\",\"iat\":%s,\"nbf\":%2$s,\"exp\":%s,\"roles\":[\"%s\"],\"scope\":\"%s\"}"
                        .formatted(audience, issued, expiry.getEpochSecond(), role, scope);
        String signed =
                encode("{\"alg\":\"RS256\",\"typ\":\"JWT\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(keys.getPrivate());
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        login.stop(0);
        managedIdentity.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String request = URLDecoder.decode(
                exchange.getRequestURI() + "&"
                        + new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                UTF_8);
        requests.add(request);
        boolean known = request.contains("=" + SECRET)
                || request.contains("=" + ASSERTION)
                || exchange.getRequestHeaders().containsKey("X-IDENTITY-HEADER");
        boolean forHubs = request.contains(HUBS);
        Duration lifetime = forHubs ? HUB_TOKEN_LIFETIME : Duration.ofHours(1);
        Instant expiry = Instant.now().plus(lifetime);
        if (known && forHubs) {
            hubTokenExpiries.add(expiry);
        }
        // A careless server's error, which repeats all that it was sent.
        byte[] body = (known
                        ? "{\"token_type\":\"Bearer\",\"expires_in\":%s,\"expires_on\":\"%s\",\"access_token\":\"%s\"}"
                                .formatted(
                                        lifetime.toSeconds(),
                                        expiry.getEpochSecond(),
                                        jwt(forHubs ? HUBS : "https://storage.azure.com", OWNER, "", expiry))
                        : "{\"error\":\"invalid_client\",\"error_description\":\"Not known: " + request + "\"}")
                .getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(known ? 200 : 401, body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static KeyPair newKeys() {
        try {
            return KeyPairGenerator.getInstance("RSA").generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
