package io.millrace.host.internal.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BalancerTest {
    @Test
    void anyFleetEndsEvenWithTheFewestMovesAndItsPlanHoldsAsTheyAreMade() {
        long seed = Long.getLong("seed", 1);
        System.out.println("Seed: " + seed);
        Random random = new Random(seed);
        for (int round = 0; round < 2000; round++) {
            List<String> partitions = names("", random.nextInt(1, 40));
            List<String> hosts = names("host", random.nextInt(1, 10));
            Map<String, String> holders = new HashMap<>();
            partitions.stream()
                    .filter(unused -> random.nextInt(8) > 0)
                    .forEach(partition -> holders.put(partition, "host" + random.nextInt(1 + random.nextInt(11))));

            Map<String, String> plan = assign(partitions, List.of(), holders, Set.copyOf(hosts), Set.of());

            int each = partitions.size() / hosts.size();
            assertThat(plan).containsOnlyKeys(partitions);
            assertThat(hosts)
                    .allSatisfy(host -> assertThat(Collections.frequency(plan.values(), host))
                            .isBetween(each, each + 1));
            List<String> moves = new ArrayList<>(partitions.stream()
                    .filter(partition -> !plan.get(partition).equals(holders.get(partition)))
                    .toList());
            List<Integer> held = hosts.stream()
                    .map(host -> Collections.frequency(holders.values(), host))
                    .toList();
            long mostThatCanStay =
                    held.stream().mapToInt(count -> Math.min(count, each)).sum()
                            + Math.min(
                                    partitions.size() % hosts.size(),
                                    held.stream().filter(count -> count > each).count());
            assertThat(moves).hasSize(partitions.size() - (int) mostThatCanStay);

            Collections.shuffle(moves, random);
            for (String moved : moves) {
                holders.put(moved, plan.get(moved));
                assertThat(assign(partitions, List.of(), holders, Set.copyOf(hosts), Set.of()))
                        .isEqualTo(plan);
            }
        }
    }

    @Test
    void anSdkHostKeepsUpToItsShareAndIsGivenNothing() {
        List<String> partitions = names("", 4);

        assertThat(assign(
                        partitions,
                        List.of(),
                        Map.of("0", "sdk", "1", "sdk", "2", "sdk"),
                        Set.of("ours"),
                        Set.of("sdk")))
                .isEqualTo(Map.of("0", "sdk", "1", "sdk", "2", "ours", "3", "ours"));
        assertThat(assign(partitions, List.of(), Map.of("3", "sdk"), Set.of("ours"), Set.of("sdk")))
                .isEqualTo(Map.of("0", "ours", "1", "ours", "2", "ours", "3", "sdk"));
    }

    @Test
    void aHotPartitionGetsAHostToItselfAndHotOnesAreKeptApart() {
        Map<String, String> byCount = Map.of("0", "a", "1", "a", "2", "a", "3", "b", "4", "b", "5", "b");

        assertThat(assign(names("", 6), List.of(1, 9, 1, 1, 1, 1), byCount, Set.of("a", "b"), Set.of()))
                .isEqualTo(Map.of("0", "b", "1", "a", "2", "b", "3", "b", "4", "b", "5", "b"));
        assertThat(assign(names("", 6), List.of(9, 9, 1, 1, 1, 1), byCount, Set.of("a", "b"), Set.of()))
                .containsEntry("0", "a")
                .containsEntry("1", "b");
    }

    @Test
    void withAnyWeightsTheMovesComeToAnEnd() {
        long seed = Long.getLong("seed", 1);
        System.out.println("Seed: " + seed);
        Random random = new Random(seed);
        for (int round = 0; round < 2000; round++) {
            List<String> partitions = names("", random.nextInt(1, 40));
            List<Integer> weights = partitions.stream()
                    .map(unused -> random.nextInt(3) == 0 ? random.nextInt(3, 65) : 1)
                    .toList();
            Set<String> hosts = Set.copyOf(names("host", random.nextInt(1, 10)));
            Map<String, String> holders = partitions.stream()
                    .collect(Collectors.toMap(partition -> partition, unused -> "host" + random.nextInt(10)));

            for (int pass = 0; pass < 10; pass++) {
                holders = assign(partitions, weights, holders, hosts, Set.of());
            }

            assertThat(holders)
                    .containsOnlyKeys(partitions)
                    .isEqualTo(assign(partitions, weights, holders, hosts, Set.of()));
        }
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    @Test
    void ofThePartitionsThatMustMoveAHostGetsThoseWhoseStateItHas() {
        Map<String, String> holders = Map.of("0", "gone", "1", "gone", "2", "gone", "3", "gone");

        assertThat(Balancer.assign(
                        names("", 4),
                        List.of(),
                        holders,
                        Map.of("a", List.of("3"), "b", List.of("0", "1", "2")),
                        Set.of("a", "b"),
                        Set.of()))
                .isEqualTo(Map.of("0", "b", "1", "b", "2", "a", "3", "a"));
    }

    private static Map<String, String> assign(
            List<String> partitions,
            List<Integer> weights,
            Map<String, String> holders,
            Set<String> ours,
            Set<String> sdks) {
        return Balancer.assign(partitions, weights, holders, Map.of(), ours, sdks);
    }
}
