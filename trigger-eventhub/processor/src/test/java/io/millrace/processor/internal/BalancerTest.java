package io.millrace.processor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.processor.internal.fleet.Balancer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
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

            Map<String, String> plan = Balancer.assign(partitions, holders, Set.copyOf(hosts), Set.of());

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
                assertThat(Balancer.assign(partitions, holders, Set.copyOf(hosts), Set.of()))
                        .isEqualTo(plan);
            }
        }
    }

    @Test
    void anSdkHostKeepsUpToItsShareAndIsGivenNothing() {
        List<String> partitions = names("", 4);

        assertThat(Balancer.assign(
                        partitions, Map.of("0", "sdk", "1", "sdk", "2", "sdk"), Set.of("ours"), Set.of("sdk")))
                .isEqualTo(Map.of("0", "sdk", "1", "sdk", "2", "ours", "3", "ours"));
        assertThat(Balancer.assign(partitions, Map.of("3", "sdk"), Set.of("ours"), Set.of("sdk")))
                .isEqualTo(Map.of("0", "ours", "1", "ours", "2", "ours", "3", "sdk"));
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }
}
