package io.millrace.benchmarks.internal.scaling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/**
 * A load over time.
 *
 *  @param downstreamLimit the most events a second that all instances together can handle
 */
record Trace(String name, double seconds, double downstreamLimit, Arrivals arrivals) {
    private static final double SHORTEST = 300;
    private static final double NO_LIMIT = Double.MAX_VALUE;
    private static final double LONGEST = 2_000_000;

    interface Arrivals {
        /** How many events reach a partition in the step that starts at this second. */
        double in(int partition, double second);
    }

    static List<Trace> standard() {
        return List.of(
                even("step", 2400, NO_LIMIT, second -> second >= 600 && second < 1800 ? 4000 : 200),
                even("wave", 10_800, NO_LIMIT, second -> 3100 - 2900 * Math.cos(2 * Math.PI * second / 10_800)),
                even("bursts", 3600, NO_LIMIT, second -> second % 600 < 20 ? 5000 : 0),
                new Trace(
                        "hot partition",
                        2400,
                        NO_LIMIT,
                        (partition, second) ->
                                Model.STEP * (partition != 5 ? 47 : second >= 600 && second < 900 ? 600 : 400)),
                trickle(),
                even("downstream limit", 2400, 2000, second -> second >= 600 && second < 1200 ? 3000 : 1000),
                even("first burst", 600, NO_LIMIT, second -> second < 20 ? 5000 : 0),
                new Trace(
                        "one in 30 s",
                        3600,
                        NO_LIMIT,
                        (partition, second) -> partition == 0 && Math.round(second / Model.STEP) % 300 == 37 ? 1 : 0));
    }

    /** Reads rows of a time and a rate, which holds until the next row. A first row of words is a header. */
    static Trace fromCsv(Path file, double speedUp, OptionalDouble peak) throws IOException {
        NavigableMap<Double, Double> rates = new TreeMap<>();
        List<String> lines =
                Files.readString(file).replace("\uFEFF", "").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String[] cells = lines.get(i).replace("\"", "").strip().split("\\s*[,;\t]\\s*", -1);
            if (cells[0].isEmpty() || (rates.isEmpty() && !cells[0].matches("\\d.*"))) {
                continue;
            }
            try {
                if (cells.length != 2
                        || !cells[1].matches("\\d+(\\.\\d+)?([eE][-+]?\\d+)?")
                        || rates.put(seconds(cells[0]) / speedUp, Double.parseDouble(cells[1])) != null) {
                    throw new NumberFormatException();
                }
            } catch (NumberFormatException | DateTimeParseException malformed) {
                throw new IllegalArgumentException(
                        "Line %d of %s is not a new time and a rate. Write it as 2026-01-31 08:00:00,120.5 or as 3600,120.5."
                                .formatted(i + 1, file),
                        malformed);
            }
        }
        if (rates.size() < 2
                || rates.lastKey() - rates.firstKey() > LONGEST
                || rates.lastKey() - rates.firstKey() <= SHORTEST) {
            throw new IllegalArgumentException(
                    "%s must span more than %.0f s and at most %,.0f s. Use --speed-up to play it faster or slower."
                            .formatted(file, SHORTEST, LONGEST));
        }
        double scale = peak.isPresent() ? peak.getAsDouble() / Collections.max(rates.values()) : 1;
        double start = rates.firstKey();
        return even(
                file.getFileName().toString(),
                rates.lastKey() - start,
                NO_LIMIT,
                second -> scale * rates.floorEntry(start + second).getValue());
    }

    private static double seconds(String time) {
        if (time.matches("[\\d.]+")) {
            return Double.parseDouble(time);
        }
        String iso = time.replace(' ', 'T');
        return OffsetDateTime.parse(iso.matches(".*T.*(Z|[-+]\\d\\d:\\d\\d)") ? iso : iso + "Z")
                .toEpochSecond();
    }

    private static Trace even(String name, double seconds, double limit, DoubleUnaryOperator perSecond) {
        return new Trace(name, seconds, limit, new Arrivals() {
            private final ThreadLocal<double[]> lastAsked = ThreadLocal.withInitial(() -> new double[] {-1, 0});

            @Override
            public double in(int partition, double second) {
                double[] last = lastAsked.get();
                if (last[0] != second) {
                    last[0] = second;
                    last[1] = perSecond.applyAsDouble(second) * Model.STEP / Model.PARTITIONS;
                }
                return last[1];
            }
        });
    }

    private static Trace trickle() {
        Random random = new Random(1);
        Map<Long, Integer> partitionByStep = new HashMap<>();
        // A Poisson process given its count, so that the average is one in 300 s whatever the seed.
        random.longs(0, Math.round(14_400 / Model.STEP))
                .distinct()
                .limit(14_400 / 300)
                .boxed()
                .toList()
                .forEach(step -> partitionByStep.put(step, random.nextInt(Model.PARTITIONS)));
        return new Trace(
                "trickle",
                14_400,
                NO_LIMIT,
                (partition, second) ->
                        partitionByStep.getOrDefault(Math.round(second / Model.STEP), -1) == partition ? 1 : 0);
    }
}
