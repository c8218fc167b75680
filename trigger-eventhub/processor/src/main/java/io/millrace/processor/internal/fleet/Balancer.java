package io.millrace.processor.internal.fleet;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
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
     * @param holders who holds what now; those who are in neither set of hosts must give theirs up
     * @param sdkHosts count for a fair share, but are given nothing: they cannot be told, and take their share themselves
     */
    public static Map<String, String> assign(
            List<String> partitions, Map<String, String> holders, Set<String> ourHosts, Set<String> sdkHosts) {
        Map<String, Integer> held = new HashMap<>();
        partitions.stream()
                .flatMap(partition -> Stream.ofNullable(holders.get(partition)))
                .forEach(host -> held.merge(host, 1, Integer::sum));

        Set<String> everyone = new HashSet<>(ourHosts);
        everyone.addAll(sdkHosts);
        Map<String, Integer> room = new TreeMap<>();
        shares(partitions.size(), everyone, held).forEach((host, share) -> {
            if (sdkHosts.contains(host)) {
                room.put(host, Math.min(share, held.getOrDefault(host, 0)));
            }
        });
        int leftToSdks = room.values().stream().mapToInt(Integer::intValue).sum();
        room.putAll(shares(partitions.size() - leftToSdks, ourHosts, held));

        Map<String, String> rightful = new HashMap<>();
        Queue<String> spare = new ArrayDeque<>();
        for (String partition : partitions) {
            String holder = holders.getOrDefault(partition, "");
            if (room.getOrDefault(holder, 0) > 0) {
                room.merge(holder, -1, Integer::sum);
                rightful.put(partition, holder);
            } else {
                spare.add(partition);
            }
        }
        room.forEach((host, count) -> IntStream.range(0, count).forEach(unused -> rightful.put(spare.remove(), host)));
        return rightful;
    }

    /** Equal shares. The odd partitions go first to hosts that hold one already. */
    private static Map<String, Integer> shares(int partitions, Set<String> hosts, Map<String, Integer> held) {
        Map<String, Integer> shares = new HashMap<>();
        int each = partitions / Math.max(1, hosts.size());
        hosts.stream()
                .sorted(Comparator.<String, Boolean>comparing(host -> held.getOrDefault(host, 0) <= each)
                        .thenComparing(Comparator.naturalOrder()))
                .forEachOrdered(host -> shares.put(host, each + (shares.size() < partitions % hosts.size() ? 1 : 0)));
        return shares;
    }
}
