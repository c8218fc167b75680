package io.millrace.access.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpClient;
import com.azure.core.http.ProxyOptions;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * What stands between this process and Azure.
 *
 * @param webSockets whether AMQP goes inside WebSockets, on port 443
 * @param trust the certificates to trust in place of the JDK's
 */
public record Network(boolean webSockets, Optional<Proxy> proxy, Optional<TrustManagerFactory> trust) {
    private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

    /** An HTTP proxy. The user is empty if it needs none. */
    public record Proxy(String host, int port, String user, String password) {
        /** For the Azure SDKs. */
        public ProxyOptions options() {
            ProxyOptions options = new ProxyOptions(ProxyOptions.Type.HTTP, new InetSocketAddress(host, port));
            return user.isEmpty() ? options : options.setCredentials(user, password);
        }

        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    static Network from(Settings settings) {
        Optional<Proxy> proxy = settings.get("millrace.proxy").map(Network::proxy);
        String transport = settings.get("millrace.transport")
                .orElse(proxy.isPresent() ? "websockets" : "tcp")
                .strip();
        if (!transport.matches("(?i)tcp|websockets")) {
            throw new IllegalArgumentException("millrace.transport must be tcp or websockets.");
        }
        return new Network(
                transport.equalsIgnoreCase("websockets"),
                proxy,
                settings.get("millrace.trust-store")
                        .map(file -> trust(file, settings.get("millrace.trust-store-password"))));
    }

    /** A client for the Azure SDKs, with one timeout for connecting, for an answer and for each read. */
    public HttpClient httpClient(Duration timeout) {
        SdkThreads.install();
        java.net.http.HttpClient.Builder jdk = java.net.http.HttpClient.newBuilder();
        trust.ifPresent(managers -> jdk.sslContext(context(managers)));
        JdkHttpClientBuilder builder = new JdkHttpClientBuilder(jdk)
                .connectionTimeout(timeout)
                .responseTimeout(timeout)
                .readTimeout(timeout);
        proxy.ifPresent(via -> builder.proxy(via.options()));
        return builder.build();
    }

    private static Proxy proxy(String text) {
        try {
            URI address = new URI(Settings.unquoted(text));
            if ("http".equalsIgnoreCase(address.getScheme()) && address.getHost() != null && address.getPort() > 0) {
                String[] login = requireNonNullElse(address.getUserInfo(), "").split(":", 2);
                if (!login[0].isEmpty() && System.getProperty(TUNNEL_SCHEMES) == null) {
                    // Or the JDK would silently refuse to use the password that the operator gave for this very
                    // purpose.
                    System.setProperty(TUNNEL_SCHEMES, "");
                }
                return new Proxy(address.getHost(), address.getPort(), login[0], login.length == 2 ? login[1] : "");
            }
        } catch (URISyntaxException mayQuoteThePassword) {
            // Reported below.
        }
        throw new IllegalArgumentException(
                "millrace.proxy must be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with any special character in the password percent-encoded.");
    }

    private static TrustManagerFactory trust(String file, Optional<String> password) {
        try {
            Path path = Path.of(file.strip());
            KeyStore store = file.strip().matches("(?i).*\\.(p12|pfx|jks)")
                    ? KeyStore.getInstance(
                            path.toFile(), password.map(String::toCharArray).orElse(null))
                    : fromPem(path);
            if (store.size() == 0) {
                throw new KeyStoreException();
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(store);
            return managers;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException unreadable) {
            throw new IllegalArgumentException(
                    "millrace.trust-store cannot be read (%s). Name a file of PEM certificates, or a .p12, .pfx or .jks file with its millrace.trust-store-password."
                            .formatted(unreadable.getClass().getSimpleName()));
        }
    }

    private static KeyStore fromPem(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        byte[] pem = Files.readString(file).replace("\uFEFF", "").getBytes(UTF_8);
        for (var certificate :
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(pem))) {
            store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        return store;
    }

    private static SSLContext context(TrustManagerFactory managers) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks TLS", e);
        }
    }
}
