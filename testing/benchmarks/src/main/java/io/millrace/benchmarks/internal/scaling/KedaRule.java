package io.millrace.benchmarks.internal.scaling;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;

/** KEDA's Event Hubs scaler behind Kubernetes' autoscaler, both at their default timings. */
final class KedaRule implements Rule {
    static final int DEFAULT_THRESHOLD = 64;

    private static final double POLL = 30;
    private static final double COOL_DOWN = 300;
    private static final double AUTOSCALER_SYNC = 15;
    private static final int STABILISATION_SYNCS = 20;
    private static final double TOLERANCE = 0.1;

    private final int threshold;
    private final Deque<Integer> recommended = new ArrayDeque<>();
    private double activeAt;
    private int replicas;

    KedaRule(int threshold) {
        this.threshold = threshold;
    }

    @Override
    public int instances(Model app) {
        if (app.every(AUTOSCALER_SYNC) && replicas > 0) {
            double ratio = Math.min(app.uncheckpointed() / threshold, Model.PARTITIONS) / replicas;
            recommended.add(
                    Math.abs(ratio - 1) <= TOLERANCE ? replicas : Math.max(1, (int) Math.ceil(ratio * replicas)));
            if (recommended.size() > STABILISATION_SYNCS) {
                recommended.remove();
            }
            replicas = recommended.getLast() > replicas
                    ? Math.min(recommended.getLast(), Math.max(2 * replicas, replicas + 4))
                    : Math.min(replicas, Collections.max(recommended));
        }
        if (app.every(POLL) && app.uncheckpointed() > 0) {
            activeAt = app.now();
            replicas = Math.max(1, replicas);
        } else if (app.every(POLL) && app.now() - activeAt >= COOL_DOWN) {
            replicas = 0;
            recommended.clear();
        }
        return replicas;
    }
}
