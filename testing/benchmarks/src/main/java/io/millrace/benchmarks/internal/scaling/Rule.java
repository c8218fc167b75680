package io.millrace.benchmarks.internal.scaling;

import java.util.List;

/** Something that sets the number of instances. It is asked at every step, and keeps its own pace. */
interface Rule {
    int instances(Model app);

    /** For hosts to balance by. */
    default List<Integer> weights() {
        return List.of();
    }
}
