package io.millrace.scaler.internal.targets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.millrace.scaler.internal.targets.Target.State;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection to the cluster, by the pod's service account or the caller's kubeconfig. */
public final class Kubernetes implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 4000;

    final KubernetesClient client;

    /** An empty namespace means the account's own. */
    public Kubernetes(String namespace) {
        // The next round is the retry, and a lease must not run out while a request is being repeated.
        ConfigBuilder config = new ConfigBuilder()
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(TIMEOUT_MILLIS)
                .withConnectionTimeout(TIMEOUT_MILLIS);
        client = new KubernetesClientBuilder()
                .withConfig((namespace.isEmpty() ? config : config.withNamespace(namespace)).build())
                .build();
    }

    /** Sets a Deployment's replicas through its scale subresource. Its version is a hash of its pod template. */
    public Target deployment(String name) {
        return new Target() {
            private int replicas;

            @Override
            public State state() throws IOException {
                Deployment deployment =
                        request(() -> client.apps().deployments().withName(name).get());
                if (deployment == null) {
                    throw new IOException("The namespace %s has no Deployment %s. Check --deployment and --namespace."
                            .formatted(client.getNamespace(), name));
                }
                replicas = requireNonNullElse(deployment.getSpec().getReplicas(), 0);
                byte[] template = client.getKubernetesSerialization()
                        .asJson(deployment.getSpec().getTemplate())
                        .getBytes(UTF_8);
                return new State(
                        OptionalInt.of(replicas),
                        Optional.of(UUID.nameUUIDFromBytes(template).toString()),
                        isRolledOut(deployment));
            }

            @Override
            public void scaleTo(int instances) throws IOException {
                if (instances != replicas) {
                    request(() -> client.apps().deployments().withName(name).scale(instances));
                }
            }
        };
    }

    public Leadership lease(String name, String holder) {
        return new LeaseHolder(client, name, holder);
    }

    @Override
    public void close() {
        client.close();
    }

    private static boolean isRolledOut(Deployment deployment) {
        var status = deployment.getStatus();
        return status != null
                && Objects.equals(
                        status.getObservedGeneration(), deployment.getMetadata().getGeneration())
                && Objects.equals(status.getUpdatedReplicas(), status.getReplicas());
    }

    static <T extends @Nullable Object> T request(Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (KubernetesClientException refused) {
            String fix = refused.getCode() == 403
                    ? " Give the scaler's service account the Role that the Helm chart has."
                    : "";
            throw new IOException(
                    "Kubernetes: "
                            + (refused.getStatus() == null
                                    ? refused.getMessage()
                                    : refused.getStatus().getMessage()) + fix,
                    refused);
        }
    }
}
