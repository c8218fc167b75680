package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.failure.Experience;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.Member;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Makes a function's hosts judge failures as one: a success on any is evidence on all, and a build is proven for good. */
final class SharedEvidence {
    private final HostContext host;
    private final HostedFunction function;
    private final String build;
    private final Experience experience;
    private Map<String, Long> peerSuccesses = Map.of();
    private long listedAt;
    private boolean recorded;
    private CompletableFuture<?> recording = completedFuture(true);

    SharedEvidence(HostContext host, HostedFunction function, String build, boolean proven, Experience experience) {
        this.host = host;
        this.function = function;
        this.build = build;
        this.experience = experience;
        this.recorded = proven;
        if (proven) {
            experience.prove();
        }
    }

    void review(Fleet fleet) {
        Map<String, Long> latest = new HashMap<>();
        for (Member member : fleet.others()) {
            // That another build succeeds says nothing for this one.
            if (member.build() != null && member.build().id().equals(build)) {
                member.duty(function.group().path()).ifPresent(duty -> {
                    latest.put(member.id(), duty.work().successes());
                    if (duty.proven()) {
                        experience.prove();
                    }
                });
            }
        }
        if (latest.entrySet().stream()
                .anyMatch(peer -> peer.getValue() > peerSuccesses.getOrDefault(peer.getKey(), Long.MAX_VALUE))) {
            // It came after the heartbeat that the last listing showed.
            experience.succeeded(listedAt - host.env().timings().heartbeat().toNanos());
        }
        peerSuccesses = latest;
        listedAt = host.env().loop().nanoTime();
        record();
    }

    /** A write that fails is made again at the next listing. */
    CompletableFuture<?> record() {
        if (!recorded && experience.proven() && recording.isDone()) {
            recording = host.env()
                    .io()
                    .run(() -> host.app().prove(function.name(), build))
                    .handle((written, failure) -> recorded = failure == null);
        }
        return recording;
    }
}
