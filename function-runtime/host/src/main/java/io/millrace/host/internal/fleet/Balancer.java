package io.millrace.host.internal.fleet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides who should hold each partition, moving as few as it can.
 *
 * <p>Every host reaches the same answer from the same facts, and the answer stays the same as its moves are made, in
 * any order. So there is no leader.
 */
public final class Balancer {
    private Balancer() {}

    /**
     * Gives each partition's rightful holder; none if no host is left for it.
     *
     * @param weights of the partitions, in their order; any that is missing is 1
     * @param holders who holds what now; those who are in neither set of hosts must give theirs up
     * @param copies by host, the partitions whose state it has already; of those that must move, it gets these first
     * @param sdkHosts count for a fair share, but are given nothing: they cannot be told, and take their share themselves
     */
    public static Map<String, String> assign(
            List<String> partitions,
            List<Integer> weights,
            Map<String, String> holders,
            Map<String, List<String>> copies,
            Set<String> ourHosts,
            Set<String> sdkHosts) {
        Map<String, String> rightful = new HashMap<>();
        // SDK hosts go by count, and would fight any other division.
        Map<String, Integer> load =
                placeHeavy(partitions, sdkHosts.isEmpty() ? weights : List.of(), holders, ourHosts, rightful);
        List<String> light = partitions.stream()
                .filter(partition -> !rightful.containsKey(partition))
                .toList();
        Map<String, Integer> held = new HashMap<>();
        light.stream()
                .flatMap(partition -> Stream.ofNullable(holders.get(partition)))
                .forEach(host -> held.merge(host, 1, Integer::sum));

        Map<String, Integer> room = new TreeMap<>();
        if (!sdkHosts.isEmpty()) {
            Map<String, Integer> everyone = new HashMap<>(load);
            sdkHosts.forEach(host -> everyone.put(host, 0));
            Map<String, Integer> fair = shares(light.size(), everyone, held);
            sdkHosts.forEach(host -> room.put(host, Math.min(fair.getOrDefault(host, 0), held.getOrDefault(host, 0))));
        }
        int leftToSdks = room.values().stream().mapToInt(Integer::intValue).sum();
        room.putAll(shares(light.size() - leftToSdks, load, held));

        Queue<String> spare = new ArrayDeque<>();
        for (String partition : light) {
            String holder = holders.getOrDefault(partition, "");
            if (room.getOrDefault(holder, 0) > 0) {
                room.merge(holder, -1, Integer::sum);
                rightful.put(partition, holder);
            } else {
                spare.add(partition);
            }
        }
        room.replaceAll((host, count) -> {
            List<String> copied = spare.stream()
                    .filter(Set.copyOf(copies.getOrDefault(host, List.of()))::contains)
                    .limit(count)
                    .toList();
            spare.removeAll(copied);
            copied.forEach(partition -> rightful.put(partition, host));
            return count - copied.size();
        });
        room.forEach((host, count) -> IntStream.range(0, count).forEach(unused -> rightful.put(spare.remove(), host)));
        return rightful;
    }

    /** Places the partitions that weigh over 1, heaviest first, and returns each host's load from them. */
    private static Map<String, Integer> placeHeavy(
            List<String> partitions,
            List<Integer> weights,
            Map<String, String> holders,
            Set<String> hosts,
            Map<String, String> rightful) {
        Map<String, Integer> load = new TreeMap<>();
        hosts.forEach(host -> load.put(host, 0));
        if (hosts.isEmpty()) {
            return load;
        }
        List<Integer> heavy = IntStream.range(0, Math.min(partitions.size(), weights.size()))
                .filter(i -> weights.get(i) > 1)
                .boxed()
                .sorted(Comparator.comparingInt(i -> -weights.get(i)))
                .toList();
        int fair =
                Math.ceilDiv(heavy.stream().mapToInt(i -> weights.get(i) - 1).sum() + partitions.size(), hosts.size());
        List<Integer> homeless = new ArrayList<>();
        for (int i : heavy) {
            String holder = holders.getOrDefault(partitions.get(i), "");
            Integer sofar = load.get(holder);
            if (sofar != null && (sofar == 0 || sofar + weights.get(i) <= fair)) {
                load.put(holder, sofar + weights.get(i));
                rightful.put(partitions.get(i), holder);
            } else {
                homeless.add(i);
            }
        }
        for (int i : homeless) {
            String holder = holders.getOrDefault(partitions.get(i), "");
            String lightest = Collections.min(
                    load.keySet(),
                    Comparator.comparingInt((String host) -> load.getOrDefault(host, 0))
                            .thenComparing(host -> !host.equals(holder)));
            load.merge(lightest, weights.get(i), Integer::sum);
            rightful.put(partitions.get(i), lightest);
        }
        return load;
    }

    /** Fills hosts up to one level. The odd partitions go first to hosts that hold one already. */
    private static Map<String, Integer> shares(int partitions, Map<String, Integer> load, Map<String, Integer> held) {
        if (load.isEmpty()) {
            return Map.of();
        }
        IntUnaryOperator toFill = height -> load.values().stream()
                .mapToInt(sofar -> Math.max(0, height - sofar))
                .sum();
        int level = IntStream.iterate(partitions / load.size(), height -> height + 1)
                .filter(height -> toFill.applyAsInt(height + 1) > partitions)
                .findFirst()
                .orElseThrow();
        Map<String, Integer> shares = new HashMap<>();
        load.forEach((host, sofar) -> shares.put(host, Math.max(0, level - sofar)));
        load.keySet().stream()
                .filter(host -> load.getOrDefault(host, 0) <= level)
                .sorted(Comparator.<String, Boolean>comparing(
                                host -> held.getOrDefault(host, 0) <= shares.getOrDefault(host, 0))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(partitions - toFill.applyAsInt(level))
                .toList()
                .forEach(host -> shares.merge(host, 1, Integer::sum));
        return shares;
    }
}
