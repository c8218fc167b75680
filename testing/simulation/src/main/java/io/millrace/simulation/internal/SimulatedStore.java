package io.millrace.simulation.internal;

import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.env.Timings;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store that all machines share, behind a network that delays, loses and reorders. */
public final class SimulatedStore {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** The records themselves, for a test to read and plant without going through the network. */
    public final MemoryStore records;

    /** The share of requests that are lost, slow or late, or whose reply is lost. */
    public double flakiness;

    /** Writes to these names fail. */
    public Predicate<String> refusesWrites = name -> false;

    /** Takes the fence away, to show that the history checker notices. */
    public boolean checkpointsAreUnconditional;

    /** Takes the functions out of what a starting host says of itself, to show that the checker finds the race for descriptions. */
    public boolean membersHideTheirFunctions;

    private final World world;
    private final History history;
    private final Map<String, Integer> callsByMachine = new HashMap<>();
    private final Map<String, Long> bytesReadByMachine = new HashMap<>();
    private final List<Callable<?>> delayedCheckpoints = new ArrayList<>();
    private @Nullable Machine delaysCheckpointsOf;
    private boolean down;

    SimulatedStore(World world, MemoryStore records, History history) {
        this.world = world;
        this.records = records;
        this.history = history;
    }

    public void goDown(Duration duration) {
        down = true;
        world.after(duration, () -> down = false);
    }

    /** From now on this machine's checkpoint writes time out, and stay in the network. */
    public void delayCheckpointsOf(Machine machine) {
        delaysCheckpointsOf = machine;
        machine.troubled = true;
    }

    /** Lets the delayed writes arrive, and returns how many did. */
    public int deliverDelayedCheckpoints() throws Exception {
        delaysCheckpointsOf = null;
        List<Callable<?>> late = List.copyOf(delayedCheckpoints);
        delayedCheckpoints.clear();
        for (Callable<?> write : late) {
            write.call();
        }
        return late.size();
    }

    /** As deleting the container does. */
    public void deleteEverything() {
        records.list("").forEach(entry -> records.delete(entry.name(), Entry.ANY_VERSION));
    }

    public long bytesReadBy(Machine machine) {
        return bytesReadByMachine.getOrDefault(machine.name, 0L);
    }

    public int callsBy(Machine machine) {
        return callsByMachine.getOrDefault(machine.name, 0);
    }

    Environment environmentOf(Machine machine) {
        Offload network = new Network(machine);
        return Environment.of(
                machine,
                new Client(machine),
                new Environment.Threads(machine, network, network, network, network, network, machine),
                Timings.USUAL,
                world.random.split());
    }

    /** What one piece of work does in the store happens at one instant, even if it is several calls. */
    private final class Network implements Offload {
        private final Machine machine;

        Network(Machine machine) {
            this.machine = machine;
        }

        @Override
        public <T> CompletableFuture<T> call(Callable<T> work) {
            CompletableFuture<T> reply = new CompletableFuture<>();
            if (down || machine.cutOffFromStore) {
                if (down && machine.cutOffFromStore) {
                    world.happened("host cut off");
                }
                fail(down ? "store outage" : "host cut off", reply, world.millisBetween(5, 500));
            } else if (flakiness == 0 || world.random.nextDouble() >= flakiness) {
                world.after(
                        world.millisBetween(2, 15),
                        () -> perform(work, reply, world.millisBetween(2, 15).plus(machine.storeDelay)));
            } else {
                misbehave(work, reply);
            }
            return reply;
        }

        private <T> void misbehave(Callable<T> work, CompletableFuture<T> reply) {
            machine.troubled = true;
            world.happened("flaky store");
            CompletableFuture<T> unheard = new CompletableFuture<>();
            switch (world.random.nextInt(4)) {
                case 0 -> fail("lost request", reply, TIMEOUT);
                case 1 -> {
                    world.after(world.millisBetween(2, 15), () -> perform(work, unheard, Duration.ZERO));
                    fail("lost reply", reply, world.millisBetween(20, 5000));
                }
                case 2 -> {
                    world.after(world.millisBetween(1000, 40_000), () -> perform(work, unheard, Duration.ZERO));
                    fail("late request", reply, world.millisBetween(20, 5000));
                }
                default -> {
                    world.happened("slow reply");
                    world.after(world.millisBetween(2, 2400), () -> perform(work, reply, world.millisBetween(2, 2400)));
                }
            }
        }

        private <T> void perform(Callable<T> work, CompletableFuture<T> reply, Duration wayBack) {
            try {
                T result = work.call();
                machine.schedule(wayBack, () -> reply.complete(result));
            } catch (Exception failure) {
                machine.schedule(wayBack, () -> reply.completeExceptionally(failure));
            }
        }

        private void fail(String how, CompletableFuture<?> reply, Duration after) {
            world.happened(how);
            machine.schedule(after, () -> reply.completeExceptionally(new IOException("The store answered 503.")));
        }
    }

    /** Counts a machine's calls, and shows its writes to the history. */
    private final class Client implements Store {
        private final Machine machine;

        Client(Machine machine) {
            this.machine = machine;
        }

        @Override
        public Optional<Entry> get(String name) {
            return counted().get(name);
        }

        @Override
        public Optional<byte[]> body(String name) {
            Optional<byte[]> body = counted().body(name);
            body.ifPresent(bytes -> bytesReadByMachine.merge(machine.name, (long) bytes.length, Long::sum));
            return body;
        }

        @Override
        public List<Entry> list(String prefix) {
            return counted().list(prefix);
        }

        @Override
        public Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException {
            return write(name, () -> counted().create(name, sabotaged(metadata), body));
        }

        @Override
        public Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException {
            boolean unconditional = checkpointsAreUnconditional && History.isCheckpoint(name);
            return write(
                    name,
                    () -> counted().update(name, sabotaged(metadata), unconditional ? Entry.ANY_VERSION : version));
        }

        @Override
        public boolean delete(String name, String version) {
            boolean deleted = counted().delete(name, version);
            if (deleted) {
                history.deleted(name);
            }
            return deleted;
        }

        private Map<String, String> sabotaged(Map<String, String> metadata) {
            Map<String, String> written = new HashMap<>(metadata);
            written.replaceAll((key, value) -> membersHideTheirFunctions
                    ? value.replaceFirst("\"functions\":\\[[^]]*]", "\"functions\":[]")
                    : value);
            return written;
        }

        private Optional<String> write(String name, Supplier<Optional<String>> write) throws IOException {
            if (refusesWrites.test(name)) {
                throw new IOException("The store answered 503.");
            }
            if (machine.equals(delaysCheckpointsOf) && History.isCheckpoint(name)) {
                delayedCheckpoints.add(() -> write(name, write));
                throw new IOException("The store did not answer.");
            }
            Optional<String> version = write.get();
            if (version.isPresent()) {
                history.written(machine, name);
            }
            return version;
        }

        private MemoryStore counted() {
            callsByMachine.merge(machine.name, 1, Integer::sum);
            return records;
        }
    }
}
