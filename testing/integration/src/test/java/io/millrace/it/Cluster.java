package io.millrace.it;

import static io.millrace.it.Deployment.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Kubernetes control plane on loopback. It has no node, so its pods stay pending. */
final class Cluster {
    private static final String ADMIN_TOKEN = "admin-for-tests";

    private final Deployment test;
    private final Path folder;
    private final String server;
    private final Path admin;

    Cluster(Deployment test) throws IOException {
        this.test = test;
        this.folder = Files.createDirectories(test.folder.resolve("cluster"));
        String etcd = "http://127.0.0.1:" + freePort();
        int port = freePort();
        this.server = "https://127.0.0.1:" + port;
        String key = folder.resolve("accounts.key").toString();
        assertThat(Child.start(Map.of(), List.of("openssl", "genrsa", "-out", key, "2048"))
                        .awaitExit())
                .isZero();
        Path tokens = Files.writeString(folder.resolve("tokens.csv"), ADMIN_TOKEN + ",admin,admin,system:masters\n");

        start(
                "etcd",
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + freePort());
        start(
                        "kube-apiserver",
                        "--etcd-servers=" + etcd,
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--secure-port=" + port,
                        "--cert-dir=" + folder,
                        "--token-auth-file=" + tokens,
                        "--authorization-mode=RBAC",
                        "--service-account-issuer=" + server,
                        "--service-account-key-file=" + key,
                        "--service-account-signing-key-file=" + key,
                        "--service-cluster-ip-range=10.0.0.0/24")
                .awaitLine("Serving securely");
        admin = kubeconfig(ADMIN_TOKEN);
        Deployment.eventually(() -> run("get", "--raw", "/readyz").awaitExit() == 0);
        start(
                "kube-controller-manager",
                "--kubeconfig=" + admin,
                "--secure-port=0",
                "--leader-elect=false",
                "--controllers=deployment,replicaset,serviceaccount,garbagecollector,namespace");
    }

    String kubectl(String... arguments) {
        Child kubectl = run(arguments);
        assertThat(kubectl.awaitExit()).as(kubectl.output()).isZero();
        return kubectl.output();
    }

    Child run(String... arguments) {
        return Child.start(
                Map.of(),
                Stream.concat(
                                Stream.of(
                                        tool("kubectl"),
                                        "--kubeconfig=" + admin,
                                        "--cache-dir=" + folder.resolve("cache")),
                                Stream.of(arguments))
                        .toList());
    }

    private Path kubeconfig(String token) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "kube", ".yaml"), """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
                users: [{name: test, user: {token: "%s"}}]
                contexts: [{name: test, context: {cluster: test, user: test, namespace: default}}]
                """.formatted(
                        server, folder.resolve("apiserver.crt"), token));
    }

    private Child start(String program, String... arguments) {
        return test.owned(Child.start(
                Map.of(),
                Stream.concat(Stream.of(tool(program)), Stream.of(arguments)).toList()));
    }

    static String tool(String name) {
        return Path.of(System.getenv("KUBERNETES_TOOLS"), name).toString();
    }

    /** What a pod finds of the cluster: a service account's files, in a new folder. */
    Path accountFiles(String account) throws IOException {
        Path files = Files.createTempDirectory(folder, account);
        Files.writeString(files.resolve("token"), kubectl("create", "token", account));
        Files.writeString(files.resolve("namespace"), "default");
        Files.copy(folder.resolve("apiserver.crt"), files.resolve("ca.crt"));
        Child.start(Map.of(), List.of("chmod", "-R", "a+rX", files.toString())).succeeded();
        return files;
    }

    /** And the variables that go with them. */
    Map<String, String> variables() {
        return Map.of(
                "KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", server.replaceFirst(".*:", ""));
    }
}
