package io.millrace.scaler.internal.targets;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Leads while it holds a Lease. Another's counts as abandoned once it has stood unchanged, by this scaler's own clock. */
final class LeaseHolder implements Leadership {
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(15);

    private final KubernetesClient client;
    private final String name;
    private final String holder;
    private String seenVersion = "";
    private Duration seenAt = Duration.ZERO;

    LeaseHolder(KubernetesClient client, String name, String holder) {
        this.client = client;
        this.name = name;
        this.holder = holder;
    }

    @Override
    public boolean leads(Duration now) throws IOException {
        Lease found = Kubernetes.request(() -> client.leases().withName(name).get());
        if (found != null && !holder.equals(found.getSpec().getHolderIdentity()) && !abandoned(found, now)) {
            return false;
        }
        Lease ours = (found == null
                        ? new LeaseBuilder().withNewMetadata().withName(name).endMetadata()
                        : new LeaseBuilder(found))
                .withNewSpec()
                .withHolderIdentity(holder)
                .withLeaseDurationSeconds((int) ABANDONED_AFTER.toSeconds())
                .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
                .endSpec()
                .build();
        return Kubernetes.request(() -> write(ours, found == null));
    }

    private boolean abandoned(Lease lease, Duration now) {
        if (!lease.getMetadata().getResourceVersion().equals(seenVersion)) {
            seenVersion = lease.getMetadata().getResourceVersion();
            seenAt = now;
        }
        return now.minus(seenAt).compareTo(ABANDONED_AFTER) >= 0;
    }

    /** The lease carries the version that it was read at, so of two who try, one gets a conflict. */
    private boolean write(Lease lease, boolean isNew) {
        try {
            return (isNew
                            ? client.leases().resource(lease).create()
                            : client.leases().resource(lease).update())
                    != null;
        } catch (KubernetesClientException refused) {
            if (refused.getCode() == 409) {
                return false;
            }
            throw refused;
        }
    }
}
