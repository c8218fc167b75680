package io.millrace.benchmarks.internal.scaling;

import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Azure Functions' target-based scaling. How often it looks is not published; 10 s is our assumption. */
final class FunctionsRule implements Rule {
    static final int DEFAULT_THRESHOLD = 100;

    private static final double POLL = 10;
    private static final double SCALE_IN_REFUSED_FOR = 180;

    /** Every distinct share of the partitions, and none. */
    private static final TreeSet<Integer> VALID = IntStream.rangeClosed(0, Model.PARTITIONS)
            .map(k -> k == 0 ? 0 : Math.ceilDiv(Model.PARTITIONS, k))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));

    private final int threshold;
    private double scaledOutAt;
    private int workers;

    FunctionsRule(int threshold) {
        this.threshold = threshold;
    }

    @Override
    public int instances(Model app) {
        if (app.every(POLL)) {
            int wanted = VALID.ceiling((int) Math.min(Model.PARTITIONS, Math.ceil(app.uncheckpointed() / threshold)));
            scaledOutAt = wanted > workers ? app.now() : scaledOutAt;
            workers = wanted > workers || app.now() - scaledOutAt >= SCALE_IN_REFUSED_FOR ? wanted : workers;
        }
        return workers;
    }
}
