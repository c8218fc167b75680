package io.millrace.benchmarks.internal.scaling;

import io.millrace.host.internal.fleet.Balancer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An app whose events flow like a fluid, first in, first out. An instance shares its capacity among its partitions. */
final class Model {
    static final int PARTITIONS = 32;
    static final double CAPACITY = 500;

    /** In seconds. It is also how long a batch and its checkpoint take. */
    static final double STEP = 0.1;

    private static final double START_TIME = 5;
    private static final double MOVE_PAUSE = 1;
    private static final double NOTHING = 1e-9;
    private static final List<String> IDS =
            IntStream.range(0, PARTITIONS).mapToObj(Integer::toString).toList();

    /**
     * How a rule did.
     *
     * @param instances sampled evenly over the whole trace
     */
    record Outcome(double instanceSeconds, double leastPossible, double p99Wait, double[] instances) {}

    static final class Instance {
        final String id;
        final double readyAt;
        final List<Partition> partitions = new ArrayList<>();
        double completed;
        double busySeconds;

        Instance(String id, double readyAt) {
            this.id = id;
            this.readyAt = readyAt;
        }
    }

    static final class Partition {
        /** Each is the step that it arrived in, and how much of it is left. */
        private final ArrayDeque<double[]> waiting = new ArrayDeque<>();

        double arrived;
        double finished;
        double lastBatch;
        String owner = "";
        private double pausedUntil;

        double backlog() {
            return waiting.isEmpty() ? 0 : arrived - finished;
        }
    }

    final List<Partition> partitions =
            Stream.generate(Partition::new).limit(PARTITIONS).toList();
    final List<Instance> instances = new ArrayList<>();
    long step;

    private final Trace trace;
    private final Map<Long, Double> eventsByWait = new TreeMap<>();
    private double unwaited;
    private List<Instance> ready = List.of();
    private List<Integer> weights = List.of();
    private int started;

    private Model(Trace trace) {
        this.trace = trace;
    }

    static Outcome run(Trace trace, Rule rule) {
        Model app = new Model(trace);
        long steps = Math.round(trace.seconds() / STEP);
        double[] sampled = new double[400];
        double instanceSeconds = 0;
        double work = 0;
        for (; app.step < steps; app.step++) {
            double arrived = app.arrive();
            app.serve();
            app.resize(rule.instances(app), rule.weights());
            sampled[(int) (app.step * sampled.length / steps)] = app.instances.size();
            instanceSeconds += app.instances.size() * STEP;
            work += arrived;
        }
        // What is still waiting at the end has waited at least this long.
        app.partitions.forEach(partition -> app.finish(partition, partition.backlog()));
        return new Outcome(instanceSeconds, work / CAPACITY, app.p99Wait(), sampled);
    }

    double now() {
        return step * STEP;
    }

    boolean every(double seconds) {
        return step % Math.round(seconds / STEP) == 0;
    }

    List<Instance> ready() {
        return ready;
    }

    /** What a rule that reads checkpoints sees, with one written after each batch. */
    double uncheckpointed() {
        return partitions.stream()
                .mapToDouble(partition -> partition.backlog() + partition.lastBatch)
                .sum();
    }

    private double arrive() {
        double total = 0;
        for (int i = 0; i < PARTITIONS; i++) {
            Partition partition = partitions.get(i);
            double events = trace.arrivals().in(i, now());
            partition.lastBatch = 0;
            if (events > 0) {
                partition.waiting.add(new double[] {(double) step, events});
                partition.arrived += events;
                total += events;
            }
        }
        return total;
    }

    private void serve() {
        double[] wanted = ready.stream()
                .mapToDouble(instance -> Math.min(
                        CAPACITY * STEP,
                        instance.partitions.stream()
                                .mapToDouble(this::available)
                                .sum()))
                .toArray();
        double slowdown = Math.min(
                1,
                trace.downstreamLimit()
                        * STEP
                        / Math.max(NOTHING, Arrays.stream(wanted).sum()));
        for (int i = 0; i < wanted.length; i++) {
            Instance instance = ready.get(i);
            double left = wanted[i] * slowdown;
            instance.completed += left;
            instance.busySeconds += slowdown < 1 && left > 0 ? STEP : left / CAPACITY;
            // Equal turns, and what a short queue leaves goes to the longer ones.
            instance.partitions.sort(Comparator.comparingDouble(this::available));
            for (int served = 0; served < instance.partitions.size(); served++) {
                Partition partition = instance.partitions.get(served);
                partition.lastBatch = Math.min(available(partition), left / (instance.partitions.size() - served));
                left -= partition.lastBatch;
                finish(partition, partition.lastBatch);
            }
        }
    }

    private double available(Partition partition) {
        return now() < partition.pausedUntil ? 0 : partition.backlog();
    }

    private void finish(Partition partition, double events) {
        partition.finished += events;
        for (double left = events; left > NOTHING && !partition.waiting.isEmpty(); ) {
            double[] oldest = partition.waiting.element();
            double taken = Math.min(left, oldest[1]);
            long waited = step - (long) oldest[0];
            if (waited == 0) {
                unwaited += taken;
            } else {
                eventsByWait.merge(waited, taken, Double::sum);
            }
            left -= taken;
            oldest[1] -= taken;
            if (oldest[1] < 1e-6) {
                partition.waiting.remove();
            }
        }
    }

    private void resize(int count, List<Integer> latestWeights) {
        while (instances.size() < count) {
            instances.add(new Instance("host-" + ++started, now() + START_TIME));
        }
        instances.subList(count, instances.size()).clear();
        List<Instance> nowReady =
                instances.stream().filter(instance -> instance.readyAt <= now()).toList();
        if (!nowReady.equals(ready) || !latestWeights.equals(weights)) {
            ready = nowReady;
            weights = latestWeights;
            rebalance();
        }
    }

    /** Every rule gets our balancer, which moves as little as can be. */
    private void rebalance() {
        Map<String, Instance> hosts =
                ready.stream().collect(Collectors.toMap(instance -> instance.id, instance -> instance));
        Map<String, String> holders =
                IDS.stream().collect(Collectors.toMap(id -> id, id -> partitions.get(Integer.parseInt(id)).owner));
        Map<String, String> plan = Balancer.assign(IDS, weights, holders, Map.of(), hosts.keySet(), Set.of());
        ready.forEach(instance -> instance.partitions.clear());
        for (int i = 0; i < PARTITIONS; i++) {
            Partition partition = partitions.get(i);
            String owner = plan.getOrDefault(IDS.get(i), "");
            if (!partition.owner.isEmpty() && !partition.owner.equals(owner)) {
                partition.pausedUntil = now() + MOVE_PAUSE;
            }
            partition.owner = owner;
            Optional.ofNullable(hosts.get(owner)).ifPresent(instance -> instance.partitions.add(partition));
        }
    }

    private double p99Wait() {
        double left = 0.99
                        * (unwaited
                                + eventsByWait.values().stream()
                                        .mapToDouble(Double::doubleValue)
                                        .sum())
                - unwaited;
        long steps = 0;
        for (var waited : eventsByWait.entrySet()) {
            steps = left > 0 ? waited.getKey() : steps;
            left -= waited.getValue();
        }
        return steps * STEP;
    }
}
