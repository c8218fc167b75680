package io.millrace.scaler.internal.policy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What each partition needs, as a share of one instance. A partition has one owner, so none can use more than all of it. */
record Needs(double[] shares) {
    /** Instances are planned to run at this much of their capacity, so that ordinary bumps cause no wait. */
    static final double UTILISATION = 0.85;

    /** Partitions seldom divide evenly, so one instance may eat into that reserve as long as all together keep it. */
    private static final double FULLEST = 1.1;

    private static final int MAX_WEIGHT = 64;

    /** A partition must need this many times what the lightest does before it is worth placing with care. */
    private static final int HOT = 3;

    static Needs of(Sample.FunctionSample sample, Rates rates, Capacity capacity, Duration catchUpTime) {
        double[] shares = new double[sample.partitions().size()];
        // A capacity that is not proven reads low, which is reserve enough for a rise.
        double reserve = (capacity.proven() ? rates.expectedRise() : 1) / UTILISATION;
        Arrays.setAll(
                shares,
                i -> Math.min(
                        1,
                        (rates.partitions().get(i).perSecond() * reserve
                                        + sample.partitions().get(i).backlog() / Rates.seconds(catchUpTime))
                                / capacity.perSecond()));
        return new Needs(shares);
    }

    /** How many instances hold them, packed first-fit from the largest. */
    int instances() {
        List<Double> room = new ArrayList<>();
        for (double share : Arrays.stream(shares)
                .filter(each -> each > 0.001)
                .boxed()
                .sorted(Comparator.reverseOrder())
                .toList()) {
            int first = IntStream.range(0, room.size())
                    .filter(i -> room.get(i) >= share - 1e-9)
                    .findFirst()
                    .orElse(room.size());
            if (first == room.size()) {
                room.add(FULLEST);
            }
            room.set(first, room.get(first) - share);
        }
        return Math.max(room.size(), (int) Math.ceil(Arrays.stream(shares).sum() - 0.001));
    }

    /** For hosts to balance by. Empty means that all weigh the same. */
    List<Integer> weights() {
        DoubleSummaryStatistics range = Arrays.stream(shares).summaryStatistics();
        double unit = Math.max(range.getMin(), range.getMax() / MAX_WEIGHT);
        return unit <= 0 || range.getMax() < HOT * unit
                ? List.of()
                : Arrays.stream(shares)
                        .mapToObj(share -> share < HOT * unit ? 1 : (int) Math.round(share / unit))
                        .toList();
    }

    /** Whether some host needs clearly more than a fair division would give it, and more than it has. */
    boolean unfairlyHeld(List<Sample.PartitionSample> partitions, int hosts) {
        Map<String, Double> byOwner = new HashMap<>();
        IntStream.range(0, shares.length)
                .forEach(i -> byOwner.merge(partitions.get(i).owner(), shares[i], Double::sum));
        byOwner.remove("");
        DoubleSummaryStatistics range = Arrays.stream(shares).summaryStatistics();
        double fair = Math.max(range.getMax(), range.getSum() / hosts);
        return byOwner.values().stream().anyMatch(held -> held > 1 && held > 1.05 * fair);
    }
}
