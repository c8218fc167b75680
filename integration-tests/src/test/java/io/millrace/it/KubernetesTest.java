package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code millrace scaler} against a real API server, with the rights that we ship. The test plays the node. */
@Tag("tools")
class KubernetesTest extends Deployment {
    private final Map<String, Child> pods = new HashMap<>();
    private final Set<Integer> replicasSeen = new HashSet<>();
    private Cluster cluster;
    private Path scalerAccount;

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void replicasFollowTheBacklogThroughTheDeathOfTheLeadingScaler() throws IOException {
        startHub("events:4");
        cluster = new Cluster(this);
        cluster.kubectl("apply", "-f", Child.inProject("deploy/scaler-rbac.yaml"));
        cluster.kubectl("create", "deployment", "my-app", "--image=app", "--replicas=0");
        scalerAccount = cluster.kubeconfig(cluster.kubectl("create", "token", "my-app-scaler"));
        Child leader = startScaler();
        leader.awaitLine("1 instance. No host has described");
        Child standby = startScaler();
        runPodsUntil(() -> replicasSeen.contains(1) && replicas() == 0 && pods.isEmpty());

        Path hold = Files.writeString(folder.resolve("backlog"), "event\n".repeat(8000));
        millrace("send", "events", hold.toString());
        runPodsUntil(() -> replicas() == 4 && pods.size() == 4);
        assertThat(standby.output()).doesNotContain("instances.");
        leader.close();
        replicasSeen.clear();
        runPodsUntil(() -> standby.output().contains("4 instances."));
        assertThat(replicasSeen)
                .as("the new leader keeps the count that it finds")
                .containsOnly(4);
        runPodsUntil(() -> replicas() == 0 && pods.isEmpty());

        assertThat(journals().distinctEvents()).isEqualTo(8000);
        assertThat(journals().duplicates()).isZero();

        cluster.kubectl("set", "image", "deployment/my-app", "*=app:2");
        runPodsUntil(() -> standby.output().contains("A new version is deployed") && replicas() == 1);
        for (String[] beyondItsRights : List.of(
                new String[] {"update", "deployment/my-app"},
                new String[] {"get", "deployment/other"},
                new String[] {"get", "secrets"})) {
            assertThat(cluster.run(
                                    "auth",
                                    "can-i",
                                    beyondItsRights[0],
                                    beyondItsRights[1],
                                    "--as=system:serviceaccount:default:my-app-scaler")
                            .awaitExit())
                    .isOne();
        }
    }

    private Child startScaler() {
        return app(Child.java(
                Map.of(
                        "MILLRACE_CONNECTION",
                        connection,
                        "MILLRACE_STORAGE",
                        storage,
                        "KUBECONFIG",
                        scalerAccount.toString()),
                "-jar",
                Child.inProject("cli/target/millrace-cli.jar"),
                "scaler",
                "--deployment",
                "my-app",
                "--port",
                "0",
                "--idle-time",
                "6s",
                "--catch-up-time",
                "10s"));
    }

    private int replicas() {
        int replicas =
                Integer.parseInt(cluster.kubectl("get", "deployment", "my-app", "-o", "jsonpath={.spec.replicas}"));
        replicasSeen.add(replicas);
        return replicas;
    }

    /** Keeps one process running for each pod meanwhile. */
    private void runPodsUntil(Callable<Boolean> condition) {
        eventually(() -> {
            replicas();
            Set<String> names =
                    cluster.kubectl("get", "pods", "-o", "name").lines().collect(Collectors.toSet());
            names.forEach(name -> pods.computeIfAbsent(
                    name,
                    unused -> startJournaled(
                            "journaled",
                            Map.of("JOURNAL_CALL_TIME", "0ms", "MILLRACE_FUNCTIONS_JOURNALED_RATE_LIMIT", "40"))));
            pods.forEach((name, process) -> {
                if (!names.contains(name)) {
                    process.handle().destroy();
                }
            });
            pods.values().removeIf(process -> !process.handle().isAlive());
            return condition.call();
        });
    }
}
