package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The Helm chart on a real API server. The test plays the node: each pod is a real container, scaler and app alike. */
@Tag("tools")
class KubernetesTest extends Deployment {
    private static final String ACCOUNT_FILES = "/var/run/secrets/kubernetes.io/serviceaccount";

    private final Map<String, Child> containers = new HashMap<>();
    private final Set<Integer> replicasSeen = new HashSet<>();
    private Cluster cluster;
    private Images images;

    @Test
    @Timeout(value = 12, unit = TimeUnit.MINUTES)
    void containersFollowTheBacklogFromZeroAndBackThroughTheDeathOfTheLeadingScaler() throws IOException {
        images = new Images(this);
        images.build("thermostat", "deploy/images/app.Containerfile", Path.of(Child.inProject("examples/thermostat")));
        images.build("millrace", "deploy/images/millrace.Containerfile", unpackedArchive());
        startHub("readings:4", "alerts:4");
        useAzurite();
        cluster = new Cluster(this);
        Path secrets = Files.writeString(
                folder.resolve("secrets"),
                "DATABASE_PASSWORD=hunter2\nMILLRACE_CONNECTION=" + connection + "\nMILLRACE_STORAGE=" + storage
                        + "\n");
        cluster.kubectl("create", "secret", "generic", "connections", "--from-env-file=" + secrets);
        cluster.kubectl("apply", "-f", render("scaler.replicas=2"));

        runPodsUntil(() -> replicasSeen.contains(1) && replicas() == 0 && apps().isEmpty());
        send(hotReadings(0, 8000), "readings");
        runPodsUntil(() -> replicas() == 4
                && apps().size() == 4
                && apps().stream().allMatch(pod -> containers.get(pod).output().contains("check reads")));
        assertThat(images.userOf(apps().getFirst())).isEqualTo(1001);
        assertThat(containers.get(apps().getFirst()).output()).doesNotContain("[aot", "WARN");

        List<String> acting = containers.keySet().stream()
                .filter(pod -> containers.get(pod).output().contains("4 instances."))
                .toList();
        assertThat(acting).hasSize(1);
        images.kill(acting.getFirst());
        replicasSeen.clear();
        runPodsUntil(() -> containers.values().stream()
                        .filter(container -> container.output().contains("4 instances."))
                        .count()
                == 2);
        assertThat(replicasSeen)
                .as("the new leader keeps the count that it finds")
                .containsOnly(4);

        runPodsUntil(() -> replicas() == 0 && apps().isEmpty());
        assertThat(tail("alerts")).as("SIGTERM repeats nothing").hasSize(8000).doesNotHaveDuplicates();

        cluster.kubectl("apply", "-f", render("scaler.replicas=2"));
        assertThat(replicas()).as("an upgrade leaves the replicas alone").isZero();
        cluster.kubectl(
                "apply",
                "--dry-run=server",
                "-f",
                render(
                        "ingress.host=shop.example,ingress.tlsSecret=tls,nodeSelector.pool=apps,tolerations[0].operator=Exists"));
        assertThat(folder.resolve("chart.yaml"))
                .content()
                .contains("kind: Ingress", "targetPort: 7071", "kind: PodDisruptionBudget", "\"pool\":\"apps\"");
        cluster.kubectl("set", "env", "deployment/my-app", "VERSION=2");
        runPodsUntil(() -> replicas() == 1);
        for (String beyondItsRights : List.of("update deployment/my-app", "get deployment/other", "get secrets")) {
            assertThat(cluster.run(("auth can-i --as=system:serviceaccount:default:my-app-scaler " + beyondItsRights)
                                    .split(" "))
                            .awaitExit())
                    .isOne();
        }
    }

    @Test
    void withKedaTheScalerLosesItsRightToScaleAndASecretInTheValuesIsRefused() throws IOException {
        assertThat(Path.of(render("keda.enabled=true")))
                .content()
                .contains(
                        "kind: ScaledObject",
                        "http://my-app-scaler.default:8470/instances",
                        "--lease=my-app-scaler",
                        "policies: [{type: Pods, value: 32, periodSeconds: 1}]",
                        "terminationGracePeriodSeconds: 35")
                .doesNotContain("deployments/scale");
        assertThatThrownBy(() -> render("env.MILLRACE_STORAGE=AccountKey=hunter2"))
                .hasMessageContaining("existingSecret")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theAlertRulesPassPromtoolAndTheirOwnTests() {
        assertThat(Child.start(
                                Map.of(),
                                List.of("promtool", "check", "rules", Child.inProject("deploy/monitoring/alerts.yaml")))
                        .succeeded())
                .contains("SUCCESS");
        Child.start(
                        Map.of(),
                        List.of("promtool", "test", "rules", Child.inProject("deploy/monitoring/alerts.test.yaml")))
                .succeeded();
    }

    @Test
    void theBicepCompiles() {
        assertThat(Child.start(
                                Map.of(
                                        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
                                        "1",
                                        "DOTNET_ROLL_FORWARD",
                                        "Major",
                                        "CONDA_PREFIX",
                                        Cluster.tool(".."),
                                        "DOTNET_ROOT",
                                        Cluster.tool("../lib/dotnet")),
                                List.of(
                                        Cluster.tool("bicep"),
                                        "build",
                                        "--no-restore",
                                        "--stdout",
                                        Child.inProject("deploy/container-apps/app.bicep")))
                        .succeeded())
                .contains("Microsoft.App/containerApps")
                // This Bicep is older than that version of the resource, and warns of it alone.
                .doesNotContainPattern("Warning (?!BCP081)");
    }

    private String render(String value) throws IOException {
        String values =
                "image=thermostat,scaler.image=millrace,existingSecret=connections,scale.idleTime=6s,scale.catchUpTime=10s,env.MILLRACE_FUNCTIONS_CHECK_RATE_LIMIT=40,"
                        + value;
        String rendered = Child.start(
                        Map.of("KUBECONFIG", folder.resolve("none").toString()),
                        List.of(
                                Cluster.tool("helm"),
                                "template",
                                "my-app",
                                Child.inProject("deploy/helm/millrace-app"),
                                "--set",
                                values))
                .succeeded();
        return Files.writeString(folder.resolve("chart.yaml"), rendered).toString();
    }

    private int replicas() {
        int replicas =
                Integer.parseInt(cluster.kubectl("get", "deployment", "my-app", "-o", "jsonpath={.spec.replicas}"));
        replicasSeen.add(replicas);
        return replicas;
    }

    private List<String> apps() {
        return containers.keySet().stream()
                .filter(pod ->
                        !pod.contains("scaler") && containers.get(pod).handle().isAlive())
                .toList();
    }

    /** Keeps one container for each pod meanwhile. One that has ended is not started again. */
    private void runPodsUntil(Callable<Boolean> condition) {
        eventually(() -> {
            replicas();
            Set<String> present = new HashSet<>();
            for (JsonNode pod :
                    JSON.readTree(cluster.kubectl("get", "pods", "-o", "json")).get("items")) {
                String name = pod.at("/metadata/name").asText();
                if (present.add(name) && !containers.containsKey(name)) {
                    containers.put(name, start(name, pod.get("spec")));
                }
            }
            apps().stream()
                    .filter(pod -> !present.contains(pod))
                    .forEach(pod -> containers.get(pod).handle().destroy());
            return condition.call();
        });
    }

    /** As the pod says, but for its ports: all share this machine's loopback. */
    private Child start(String name, JsonNode pod) throws IOException {
        JsonNode container = pod.at("/containers/0");
        Map<String, String> settings = new HashMap<>(cluster.variables());
        Map<String, String> secrets = new HashMap<>();
        JSON.readTree(cluster.kubectl("get", "secret", "connections", "-o", "json"))
                .get("data")
                .properties()
                .forEach(secret -> secrets.put(
                        secret.getKey(),
                        new String(Base64.getDecoder().decode(secret.getValue().asText()), UTF_8)));
        settings.putAll(container.has("envFrom") ? secrets : Map.of());
        container
                .get("env")
                .forEach(variable -> settings.compute(
                        variable.get("name").asText(),
                        (unused, old) -> variable.has("value")
                                ? variable.get("value").asText()
                                : secrets.get(variable.at("/valueFrom/secretKeyRef/key")
                                        .asText())));
        assertThat(settings.containsKey("DATABASE_PASSWORD"))
                .as("only the app has its own secrets")
                .isEqualTo(!name.contains("scaler"));
        settings.putAll(Map.of("QUARKUS_HTTP_HOST", "127.0.0.1", "QUARKUS_HTTP_PORT", "0", "HOSTNAME", name));
        List<String> arguments = container
                .path("args")
                .valueStream()
                .map(argument ->
                        argument.asText().replace("0.0.0.0", "127.0.0.1").replace("=8470", "=0"))
                .toList();
        Map<String, Path> mounts = pod.path("automountServiceAccountToken").asBoolean(true)
                ? Map.of(
                        ACCOUNT_FILES,
                        cluster.accountFiles(pod.get("serviceAccountName").asText()))
                : Map.of();
        return images.run(container.get("image").asText(), name, arguments, settings, mounts);
    }
}
