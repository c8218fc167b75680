package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.engine.internal.lane.Effect.Answer;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.spi.Sink;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A simulated hub as one machine's sink. Its sends may be lost, may lose their replies, and may arrive long after they have failed. */
final class SimulatedOutputs implements NumberedSink<SimulatedOutputs.Item> {
    @SuppressWarnings("ArrayRecordComponent")
    record Item(String key, byte[] event, int partition) {
        static Item of(String key, String body) {
            return new Item(key, EventEncoder.event(key, body.getBytes(UTF_8), null, Map.of()), -1);
        }
    }

    /** How the hub behaves towards all machines. */
    static final class Manners {
        double flakiness;
        /** Answers at once and stores later, so that several batches are in flight. */
        boolean answersEarly;

        Predicate<String> refusesKeys = key -> false;
    }

    private final World world;
    private final SimulatedHub hub;
    private final Group group;
    private final Machine machine;
    private final Manners manners;

    SimulatedOutputs(World world, SimulatedHub hub, Group group, Machine machine, Manners manners) {
        this.world = world;
        this.hub = hub;
        this.group = group;
        this.machine = machine;
        this.manners = manners;
    }

    @Override
    public String id() {
        return group.place();
    }

    @Override
    public String hub() {
        return group.hub();
    }

    @Override
    public CompletableFuture<List<String>> partitions() {
        return hub.sourceFor(machine).describe().thenApply(HubProperties::partitions);
    }

    @Override
    public int partitionOf(Item item, int partitions) {
        return KeyHash.partition(item.key(), partitions);
    }

    @Override
    public Item numbered(Item item, String partition, String stamp, String time) {
        return new Item(
                item.key(),
                EventEncoder.withProperties(item.event(), PROPERTY, stamp, TIME_PROPERTY, time),
                Integer.parseInt(partition));
    }

    @Override
    public byte[] toBytes(Item item) {
        return new BytesOut()
                .text(item.key())
                .bytes(item.event())
                .number(item.partition())
                .toBytes();
    }

    @Override
    public Item fromBytes(byte[] stored) {
        BytesIn in = new BytesIn(stored);
        return new Item(in.text(), in.bytes(), (int) in.number());
    }

    @Override
    public long weigh(Item item) {
        return item.event().length;
    }

    @Override
    public Object route(Item item) {
        return item.partition();
    }

    @Override
    public long maxBytes() {
        return 1000;
    }

    @Override
    public CompletionStage<List<Answer>> write(List<Item> items) {
        List<Answer> answers = items.stream()
                .<Answer>map(item -> manners.refusesKeys.test(item.key())
                        ? new Answer.Refused("The hub will not take it.")
                        : Answer.WRITTEN)
                .toList();
        Runnable store = () -> IntStream.range(0, items.size())
                .filter(i -> answers.get(i).equals(Answer.WRITTEN))
                .mapToObj(items::get)
                .forEach(item -> hub.send(item.partition(), item.key(), item.event()));
        if (world.random.nextDouble() >= manners.flakiness) {
            world.after(world.millisBetween(2, manners.answersEarly ? 2000 : 20), store);
            return machine.after(world.millisBetween(21, 40)).thenApply(unused -> answers);
        }
        if (world.random.nextBoolean()) {
            world.happened("late send");
            world.after(world.millisBetween(2, 20_000), store);
        }
        return machine.after(world.millisBetween(20, 3000))
                .thenApply(unused -> Sink.forAll(items, new Answer.Failed(new IOException("The hub did not answer."))));
    }

    @Override
    public String toString() {
        return "the hub '" + hub() + "'";
    }
}
